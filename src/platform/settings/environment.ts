import { ConfigModule } from '@nestjs/config';

export type Environment = Record<string, string | undefined>;

/** The process environment over `.env`. It is read before Nest starts: `ROLE` picks the modules. */
export async function loadEnvironment(): Promise<Environment> {
  await ConfigModule.forRoot();
  return { ...process.env };
}
