import supertest from 'supertest';

/** Calls one API node with one key or token. Each method returns a supertest request. */
export class Client {
  constructor(url, key, ids = {}) {
    Object.assign(this, ids, { url, key });
  }

  /** The same caller, through another node. */
  via(node) {
    return new Client(node.url, this.key, { ...this });
  }

  call(method, path, body) {
    return supertest(this.url)[method](path).auth(this.key, { type: 'bearer' }).send(body);
  }

  get(path) {
    return this.call('get', path);
  }

  post(path, body) {
    return this.call('post', path, body);
  }

  submit(fields) {
    return this.post('/v1/requests', fields);
  }

  /** Sends at once, where supertest would wait for `await`, and resolves to the reply. */
  wait(fields, headers = {}) {
    return this.submit(fields)
      .set(headers)
      .then((reply) => reply);
  }

  /** Submits without waiting, and resolves to the request's id. */
  async enqueue(fields) {
    return (await this.submit(fields).set('Prefer', 'respond-async').expect(202)).body.id;
  }

  async read(id) {
    return (await this.get(`/v1/requests/${id}`).expect(200)).body;
  }

  async records() {
    return (await this.get('/v1/metering-records?limit=1000').expect(200)).body.data;
  }

  async usage(query = '') {
    return (await this.get(`/v1/usage${query}`).expect(200)).body;
  }
}
