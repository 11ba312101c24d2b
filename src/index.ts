export type { EngineCall, FailureKind } from './engines/engine.js';
export type { EngineFailure, EngineFunction, EngineResult } from './engines/module/user-module.js';
