import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** What a lost server does to its connections: they hang, or they are closed. */
export type Outage = 'silent' | 'closed';

/** Stands between Fanfold and its database, on loopback, and breaks the way a network does. */
export class DatabaseProxy {
  url!: string;
  target!: URL;
  /** The start of the latest chunks that clients have sent. */
  sent: string[] = [];
  connections = 0;
  #sockets = new Set<Socket>();
  /** Clients that are left hanging for good. */
  #abandoned = new WeakSet<Socket>();
  #clients = new WeakSet<Socket>();
  #frozen = false;
  #outage?: Outage;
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
    for (const socket of this.#sockets) if (!this.#abandoned.has(socket)) socket.resume();
  }

  /** Loses the server. Every connection, old or made before `switchTo`, is lost for good. */
  loseServer(outage: Outage) {
    this.#outage = outage;
    for (const socket of this.#sockets) this.#lose(socket);
  }

  /** Leads new connections to another server. */
  switchTo(databaseUrl: string) {
    this.target = new URL(databaseUrl);
    this.#outage = undefined;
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

  #lose(socket: Socket) {
    if (this.#outage === 'silent' && this.#clients.has(socket)) {
      this.#abandoned.add(socket.removeAllListeners('data').pause());
    } else socket.destroy();
  }

  #track(socket: Socket) {
    this.#sockets.add(socket);
    if (this.#frozen) socket.pause();
    socket.on('error', () => undefined).on('close', () => this.#sockets.delete(socket));
  }

  #relay(client: Socket) {
    this.connections++;
    this.#clients.add(client);
    if (this.#outage) {
      this.#track(client);
      return this.#lose(client);
    }
    const { hostname: host, port } = this.target;
    const server = connect({ host, port: Number(port || 3306), noDelay: true });
    let matched = 0;
    client.on('data', (chunk) => {
      const [text, cut] = [chunk.toString('latin1'), this.#plannedCut];
      this.sent.push(text.slice(0, 2000));
      if (this.sent.length > 2000) this.sent.splice(0, 1000);
      const before = matched;
      // Several statements may come in one chunk.
      while (cut?.patterns[matched]?.test(text)) matched++;
      if (matched > before && matched === cut?.patterns.length) {
        this.#plannedCut = undefined;
        server.removeAllListeners('data').once('data', () => server.destroy());
        if (!cut.delivered) server.destroy();
        server.once('close', cut.onCut);
      }
      server.write(chunk);
    });
    server.on('data', (chunk) => client.write(chunk));
    for (const socket of [client, server]) {
      this.#track(socket);
      socket.on('close', () => {
        if (!this.#abandoned.has(client)) client.end();
        server.end();
      });
    }
  }
}
