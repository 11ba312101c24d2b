import { Module } from '@nestjs/common';
import { CatalogController } from './catalog.controller.js';
import { CatalogService } from './catalog.service.js';

@Module({ providers: [CatalogService], exports: [CatalogService] })
export class CatalogModule {}

@Module({ imports: [CatalogModule], controllers: [CatalogController] })
export class CatalogRoutesModule {}
