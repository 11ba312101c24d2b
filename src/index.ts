export type {
  BatchResult,
  EngineBatch,
  EngineCall,
  EngineResult,
  FailureKind,
  TokenUsage,
} from './engines/engine.js';
export type { BatchFunction, EngineFailure, EngineFunction } from './engines/module/user-module.js';
