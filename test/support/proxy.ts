import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** Stands between Fanfold and its database, on loopback, and breaks the way a network does. */
export class DatabaseProxy {
  url!: string;
  target!: URL;
  /** The start of the latest chunks that clients have sent. */
  sent: string[] = [];
  connections = 0;
  #sockets = new Set<Socket>();
  #frozen = false;
  #plannedCut?: { patterns: RegExp[]; delivered: boolean; onCut: () => void };
  #server = createServer({ noDelay: true }, (client) => this.#relay(client));

  async start(databaseUrl: string) {
    this.target = new URL(databaseUrl);
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    const url = new URL(databaseUrl);
    url.host = `127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    this.url = url.href;
    return this;
  }

  /** Connections stay open and new ones are accepted, but nothing passes. */
  freeze() {
    this.#frozen = true;
    for (const socket of this.#sockets) socket.pause();
  }

  thaw() {
    this.#frozen = false;
    for (const socket of this.#sockets) socket.resume();
  }

  cutAll() {
    for (const socket of this.#sockets) socket.destroy();
  }

  /**
   * Cuts the first connection that sends the given statements in order. The last one reaches the
   * server if `delivered`; its answer never comes back. Resolves at the cut.
   */
  cutAt(patterns: RegExp[], { delivered = false }) {
    return new Promise<void>((onCut) => (this.#plannedCut = { patterns, delivered, onCut }));
  }

  async stop() {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.cutAll();
    await closed;
  }

  #relay(client: Socket) {
    const { hostname: host, port } = this.target;
    const server = connect({ host, port: Number(port || 3306), noDelay: true });
    let matched = 0;
    this.connections++;
    client.on('data', (chunk) => {
      const [text, cut] = [chunk.toString('latin1'), this.#plannedCut];
      this.sent.push(text.slice(0, 2000));
      if (this.sent.length > 2000) this.sent.splice(0, 1000);
      if (cut?.patterns[matched]?.test(text) && ++matched === cut.patterns.length) {
        this.#plannedCut = undefined;
        server.removeAllListeners('data').once('data', () => server.destroy());
        if (!cut.delivered) server.destroy();
        server.once('close', cut.onCut);
      }
      server.write(chunk);
    });
    server.on('data', (chunk) => client.write(chunk));
    for (const socket of [client, server]) {
      this.#sockets.add(socket);
      if (this.#frozen) socket.pause();
      socket.on('error', () => undefined);
      socket.on('close', () => {
        this.#sockets.delete(socket);
        client.end();
        server.end();
      });
    }
  }
}
