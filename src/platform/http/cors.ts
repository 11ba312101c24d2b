import cors from 'cors';
import type { RequestHandler } from 'express';

const PREFLIGHT_LIFE_S = 600;

/** Lets the pages of these origins call, and read when to try again. */
export function allowOrigins(origins: string[], methods: string[]): RequestHandler {
  return cors({
    origin: origins.includes('*') ? '*' : origins,
    methods,
    exposedHeaders: ['Retry-After'],
    maxAge: PREFLIGHT_LIFE_S,
  });
}
