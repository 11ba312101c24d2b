// Version 1.6 has types of its own, but crashes Node 20 as it loads. Hence the pin to 1.5.1.
declare module 'fs-native-extensions' {
  export function tryLock(fd: number, options?: { shared?: boolean }): boolean;
}
