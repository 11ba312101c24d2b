import { availableParallelism } from 'node:os';

const typescript = {
  // Not in the temporary folder, which `npm test` makes anew for each run.
  cacheDirectory: '<rootDir>/node_modules/.cache/jest',
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { '\\.ts$': ['ts-jest', { useESM: true }] },
};

export default {
  testTimeout: 60_000,
  // Many tests mostly wait, so there is room for more workers than cores.
  maxWorkers: Math.min(availableParallelism() + 1, 4),
  projects: [
    { ...typescript, displayName: 'unit', roots: ['src'], testRegex: '\\.spec\\.ts$' },
    { ...typescript, displayName: 'e2e', roots: ['test'], testRegex: '\\.test\\.ts$' },
  ],
};
