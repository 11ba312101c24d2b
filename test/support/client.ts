import supertest from 'supertest';

type Method = 'get' | 'post' | 'put' | 'patch' | 'delete';

/** Calls one API node with one key or token. Each method returns a supertest request. */
export class Client {
  /** Set for a customer, by `Fleet.customer`. */
  accountId!: string;
  keyId!: string;

  constructor(
    readonly url: string,
    readonly key: string,
    ids: object = {},
  ) {
    Object.assign(this, ids, { url, key });
  }

  /** The same caller, through another node. */
  via(node: { url: string }) {
    return new Client(node.url, this.key, { ...this });
  }

  call(method: Method, path: string, body?: object | string) {
    return supertest(this.url)[method](path).auth(this.key, { type: 'bearer' }).send(body);
  }

  get(path: string) {
    return this.call('get', path);
  }

  post(path: string, body?: object | string) {
    return this.call('post', path, body);
  }

  submit(fields: object) {
    return this.post('/v1/requests', fields);
  }

  /** Sends at once, where supertest would wait for `await`, and resolves to the reply. */
  wait(fields: object, headers: Record<string, string> = {}) {
    return this.submit(fields)
      .set(headers)
      .then((reply) => reply);
  }

  /** Submits without waiting, and resolves to the request's id. */
  async enqueue(fields: object) {
    return (await this.submit(fields).set('Prefer', 'respond-async').expect(202)).body.id;
  }

  async read(id: string) {
    return (await this.get(`/v1/requests/${id}`).expect(200)).body;
  }

  async records(): Promise<{ requestId: string }[]> {
    return (await this.get('/v1/metering-records?limit=1000').expect(200)).body.data;
  }

  async usage(query = '') {
    return (await this.get(`/v1/usage${query}`).expect(200)).body;
  }
}
