import { Module } from '@nestjs/common';
import { CatalogController } from './catalog.controller.js';
import { Catalog } from './catalog.js';

@Module({ providers: [Catalog], exports: [Catalog] })
export class CatalogModule {}

@Module({ imports: [CatalogModule], controllers: [CatalogController] })
export class CatalogRoutesModule {}
