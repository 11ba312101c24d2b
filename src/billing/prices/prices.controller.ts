import { Controller, Get, Param, Put, Query } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import { CurrentCaller } from '../../accounts/access.guard.js';
import type { Caller } from '../../accounts/keys.service.js';
import { Price } from '../../database/entities/price.entity.js';
import { CatalogService } from '../../engines/catalog/catalog.service.js';
import { Access } from '../../platform/http/access.js';
import { JsonBody } from '../../platform/http/body.js';
import { PageOf, PageQuery, type Page } from '../../platform/http/paging.js';
import { EffectivePrice, NewPrice, TakesPrice } from './prices.dto.js';
import { PricesService } from './prices.service.js';

@Controller('v1')
export class PricesController {
  constructor(
    private readonly prices: PricesService,
    private readonly catalog: CatalogService,
  ) {}

  @Get('prices')
  @Access('account')
  @ApiTags('Billing')
  @ApiOperation({ summary: 'List what the account pays for each engine that it may use' })
  @ApiOkResponse({ type: PageOf(EffectivePrice) })
  async own(
    @CurrentCaller() { accountId, account }: Caller,
    @Query() page: PageQuery,
  ): Promise<Page<EffectivePrice>> {
    const engines = (await this.catalog.list(account)).map(({ name }) => name);
    return this.prices.listEffective(accountId, engines, page);
  }

  @Get('admin/prices')
  @Access('admin')
  @ApiTags('Administration')
  @ApiOperation({ summary: 'List the prices; an engine without one is free' })
  @ApiOkResponse({ type: PageOf(Price) })
  list(@Query() page: PageQuery): Promise<Page<Price>> {
    return this.prices.list(null, page);
  }

  @Put('admin/prices/:engine')
  @Access('admin')
  @ApiTags('Administration')
  @ApiOperation({ summary: "Set an engine's price for the requests admitted from now on" })
  @TakesPrice
  set(@Param('engine') engine: string, @JsonBody() fields: NewPrice): Promise<Price> {
    return this.prices.set(null, engine, fields);
  }
}
