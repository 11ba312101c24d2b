const typescript = {
  // Not in the temporary folder, which `npm test` makes anew for each run.
  cacheDirectory: '<rootDir>/node_modules/.cache/jest',
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { '\\.ts$': ['ts-jest', { useESM: true }] },
};

export default {
  testTimeout: 60_000,
  // Many tests mostly wait, so one worker a core still leaves room.
  maxWorkers: '100%',
  projects: [
    { ...typescript, displayName: 'unit', roots: ['src'], testRegex: '\\.spec\\.ts$' },
    {
      ...typescript,
      displayName: 'e2e',
      globalSetup: './test/support/bundle.js',
      roots: ['test'],
      testRegex: '\\.test\\.ts$',
    },
  ],
};
