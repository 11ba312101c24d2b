export {
  ApiError,
  AuthenticationError,
  BusyError,
  ConnectionError,
  FanfoldError,
  InvalidRequestError,
  NotFoundError,
  PermissionError,
  type Problem,
  QuotaExceededError,
  SettledError,
} from './errors.js';
export { Fanfold, type SubmitOptions, type WaitOptions } from './fanfold.js';
export type { Abortable, CallOptions, ClientOptions } from './http.js';
export type * from './types.js';
