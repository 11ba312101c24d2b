import { Global, Injectable, Module } from '@nestjs/common';
import { Settings } from './settings/settings.js';

/** How long the last answers and write-backs may take once the grace time is over. */
export const LAST_WRITES_MS = 2000;

/** One grace time for the whole process, shared by its roles. */
@Injectable()
export class Shutdown {
  /** Resolves when whatever is still running must be cut short. */
  readonly graceOver: Promise<void>;
  private endGrace: () => void = () => undefined;
  private begun = false;

  constructor(private readonly settings: Settings) {
    this.graceOver = new Promise((resolve) => (this.endGrace = resolve));
  }

  get stopping(): boolean {
    return this.begun;
  }

  begin(): void {
    this.begun = true;
    setTimeout(this.endGrace, this.settings.shutdownGraceMs).unref();
  }
}

@Global()
@Module({ providers: [Shutdown], exports: [Shutdown] })
export class ShutdownModule {}
