import { prepare } from './prepare.js';

await prepare();
// In this process, so that a signal to npm reaches `fanfold up` itself.
process.argv.splice(2, 0, 'up');
await import('../bin/fanfold.js');
