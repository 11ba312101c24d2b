import { ConfigModule } from '@nestjs/config';

export type Environment = Record<string, string | undefined>;

/** The process environment over `.env`, unchecked, for commands that look before they configure. */
export async function loadEnvironment(): Promise<Environment> {
  await ConfigModule.forRoot();
  return { ...process.env };
}
