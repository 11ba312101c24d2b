import { readFileSync } from 'node:fs';

export const fixtureUrl = (name: string) => new URL(`fixtures/${name}`, import.meta.url);

export const readFixture = (name: string) => readFileSync(fixtureUrl(name), 'utf8');

export const readJsonFixture = (name: string) => JSON.parse(readFixture(name));
