import { type DynamicModule, Module } from '@nestjs/common';
import { ConfigModule } from '@nestjs/config';
import type { Environment } from './environment.js';
import { Settings } from './settings.js';

/**
 * Reads and validates `.env`, the process environment and `overrides`, each over the one before.
 * It runs before Nest starts, since `ROLE` picks the modules.
 */
export async function loadSettings(overrides: Environment = {}): Promise<Settings> {
  let settings!: Settings;
  await ConfigModule.forRoot({
    validate: (variables: Environment) => {
      settings = new Settings({ ...variables, ...overrides });
      // These go into `process.env`, where a user's module finds its own.
      return variables;
    },
  });
  return settings;
}

@Module({})
export class SettingsModule {
  static forRoot(settings: Settings): DynamicModule {
    return {
      module: SettingsModule,
      global: true,
      providers: [{ provide: Settings, useValue: settings }],
      exports: [Settings],
    };
  }
}
