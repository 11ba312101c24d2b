// Installs and builds if needed, then runs a TypeScript program: `run-typescript.js FILE [ARG...]`.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { prepare, root } from './prepare.js';

await prepare();
// The cache would be left behind in the temporary folder.
process.env.TSX_DISABLE_CACHE = '1';
const { register } = await import('tsx/esm/api');
register({ tsconfig: join(root, 'tsconfig.json') });
const [file] = process.argv.splice(2, 1);
await import(pathToFileURL(join(root, file)).href);
