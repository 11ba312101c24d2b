import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import type { Env } from '../../platform/settings/env.js';

export function dataDirOf(env: Env): string {
  return resolve(env.string('DATA_DIR') ?? envPaths('fanfold', { suffix: '' }).data);
}

export function keyFile(dataDir: string): string {
  return join(dataDir, 'api-key');
}

export function adminTokenFile(dataDir: string): string {
  return join(dataDir, 'admin-token');
}

export function databaseFolder(dataDir: string): string {
  return join(dataDir, 'database');
}
