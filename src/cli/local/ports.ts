import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';

/** Replaces a wildcard address, which a client cannot call, with the loopback address. */
export function loopbackUrl(url: string): string {
  return url.replace('//0.0.0.0:', '//127.0.0.1:').replace('//[::]:', '//[::1]:');
}

/** Why nothing can listen on an address, or undefined if it is free. */
export function listenError(host: string, port: number): Promise<Error | undefined> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy()).once('error', resolve);
    server.listen(port, host, () => server.close(() => resolve(undefined)));
  });
}

/**
 * A free loopback port: `wanted` if possible, else one below the system's ephemeral range. In that
 * range, an outgoing connection could take the port while the server is down.
 */
export async function freePort(wanted?: number): Promise<number> {
  for (let port = wanted; ; port = randomInt(20_000, 32_768)) {
    if (port === undefined) continue;
    const error: NodeJS.ErrnoException | undefined = await listenError('127.0.0.1', port);
    if (error === undefined) return port;
    if (error.code !== 'EADDRINUSE') throw error;
  }
}
