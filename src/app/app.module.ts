import { type DynamicModule, Module, type Type } from '@nestjs/common';
import { ScheduleModule } from '@nestjs/schedule';
import type { DataSource } from 'typeorm';
import { DatabaseModule } from '../database/database.module.js';
import type { Role, Settings } from '../platform/settings/settings.js';
import { SettingsModule } from '../platform/settings/settings.module.js';
import { ShutdownModule } from '../platform/shutdown.js';
import { MonitoringModule, QueueReportModule } from './monitoring/monitoring.module.js';

/** Imported on demand, so that a worker does not load the parsers, nor an API node the engines. */
const ROLE_MODULES: Record<Role, () => Promise<Type[]>> = {
  api: async () => [
    (await import('../accounts/accounts.module.js')).AccountsModule,
    (await import('../requests/requests.module.js')).RequestsModule,
    (await import('../engines/catalog/catalog.module.js')).CatalogRoutesModule,
    (await import('./console/console.module.js')).ConsoleModule,
    (await import('../compat/compat.module.js')).CompatModule,
    QueueReportModule,
  ],
  worker: async () => [(await import('../workers/workers.module.js')).WorkersModule],
  settler: async () => [
    (await import('../billing/billing.module.js')).SettlementModule,
    (await import('../requests/closing/closing.module.js')).HousekeepingModule,
  ],
};

@Module({})
export class AppModule {
  static async forRoles(settings: Settings, dataSource: DataSource): Promise<DynamicModule> {
    const roles = await Promise.all([...settings.roles].map((role) => ROLE_MODULES[role]()));
    return {
      module: AppModule,
      imports: [
        SettingsModule.forRoot(settings),
        DatabaseModule.forRoot(dataSource),
        ScheduleModule.forRoot(),
        ShutdownModule,
        ...roles.flat(),
        MonitoringModule,
      ],
    };
  }
}
