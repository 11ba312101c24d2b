import type { Type } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { IsString } from 'class-validator';
import type { ObjectLiteral, SelectQueryBuilder } from 'typeorm';
import { type DomainError, invalidRequest } from '../errors.js';
import { isId, IsWholeNumber, Optional } from './rules.js';

export const MAX_PAGE_SIZE = 1000;

export class PageQuery {
  @Optional({ description: 'The `nextCursor` of the page before.' })
  @IsString()
  after?: string;

  @Optional({ default: 100, minimum: 1, maximum: MAX_PAGE_SIZE })
  @IsWholeNumber(1, MAX_PAGE_SIZE)
  limit: number = 100;
}

export interface Page<T> {
  data: T[];
  /** Null only on an empty page, so that a reader can keep its place at the end of a list. */
  nextCursor: string | null;
}

export function pageOf<T>(data: T[], cursorOf: (last: T) => string): Page<T> {
  const last = data.at(-1);
  return { data, nextCursor: last === undefined ? null : cursorOf(last) };
}

export function badCursor(): DomainError {
  return invalidRequest('after must be the nextCursor of a page of this list.');
}

/** Pages rows in order of creation. The cursor stays valid when its row is deleted. */
export async function pageByCreation<T extends ObjectLiteral & { id: string; createdAt: Date }>(
  rows: SelectQueryBuilder<T>,
  { after, limit }: PageQuery,
): Promise<Page<T>> {
  const [createdAt, id] = [`${rows.alias}.createdAt`, `${rows.alias}.id`];
  if (after !== undefined) {
    const [, time, afterId] = /^(\d{1,14})_(.*)$/.exec(after) ?? [];
    if (!isId(afterId)) throw badCursor();
    rows.andWhere(`(${createdAt} > :time OR (${createdAt} = :time AND ${id} > :afterId))`, {
      time: new Date(Number(time)),
      afterId,
    });
  }
  const data = await rows.orderBy(createdAt).addOrderBy(id).limit(limit).getMany();
  return pageOf(data, (last) => `${last.createdAt.getTime()}_${last.id}`);
}

/** The OpenAPI schema of a page of `item`. */
export function PageOf(item: Type): Type {
  class ItemPage {
    @ApiProperty({ type: [item] })
    data!: unknown[];

    @ApiProperty({ type: String, nullable: true, description: 'Null only on an empty page.' })
    nextCursor!: string | null;
  }
  return Object.defineProperty(ItemPage, 'name', { value: `${item.name}Page` });
}
