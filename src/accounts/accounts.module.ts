import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AccessGuard } from './access.guard.js';
import { AccountsController } from './accounts.controller.js';
import { Accounts } from './accounts.js';
import { Keys } from './keys.js';

@Module({
  controllers: [AccountsController],
  providers: [Accounts, Keys, { provide: APP_GUARD, useClass: AccessGuard }],
  exports: [Keys],
})
export class AccountsModule {}
