import { Controller, Get, Param, Put, Query } from '@nestjs/common';
import { ApiBody, ApiOkResponse, ApiOperation, ApiParam, ApiTags } from '@nestjs/swagger';
import { Price } from '../../database/entities/price.entity.js';
import { Access } from '../../platform/http/access.js';
import { JsonBody } from '../../platform/http/body.js';
import { type Page, PageOf, PageQuery } from '../../platform/http/paging.js';
import { NewPrice, PricesService } from './prices.service.js';

const EXAMPLE: NewPrice = { inputMicrosPerMillion: '20000000', outputMicrosPerMillion: '0' };

@ApiTags('Administration')
@Access('admin')
@Controller('v1/admin/prices')
export class PricesController {
  constructor(private readonly prices: PricesService) {}

  @Get()
  @ApiOperation({ summary: 'List the prices; an engine without one is free' })
  @ApiOkResponse({ type: PageOf(Price) })
  list(@Query() page: PageQuery): Promise<Page<Price>> {
    return this.prices.list(page);
  }

  @Put(':engine')
  @ApiOperation({ summary: "Set an engine's price for the requests admitted from now on" })
  @ApiParam({ name: 'engine', example: 'apertium' })
  @ApiBody({ type: NewPrice, examples: { '20 a million input characters': { value: EXAMPLE } } })
  @ApiOkResponse({ type: Price })
  set(@Param('engine') engine: string, @JsonBody() fields: NewPrice): Promise<Price> {
    return this.prices.set(engine, fields);
  }
}
