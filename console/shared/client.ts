export * from '../../clients/typescript/index.js';
