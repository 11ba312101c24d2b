/* eslint-disable @typescript-eslint/no-explicit-any -- An OpenAPI document is free-form JSON. */

/** What an OpenAPI document promises, by route. Schemas are inlined, so their names may change. */
export function openApiFacts(document: any) {
  const resolve = (schema: any) =>
    schema.$ref ? document.components.schemas[schema.$ref.split('/').at(-1)] : schema;

  function* schemaFacts(given: any, path: string, isReply: boolean): Generator<string> {
    const schema = resolve(given ?? {});
    if (schema.type) yield `${path}: ${schema.type}`;
    if (schema.nullable && !isReply) yield `${path}: null`;
    if ('default' in schema) yield `${path} defaults to ${schema.default}`;
    for (const value of schema.enum ?? []) yield `${path} = ${value}`;
    for (const part of schema.allOf ?? schema.oneOf ?? schema.anyOf ?? []) {
      yield* schemaFacts(part, path, isReply);
    }
    if (schema.items) yield* schemaFacts(schema.items, `${path}[]`, isReply);
    for (const [name, field] of Object.entries(schema.properties ?? {})) {
      yield* schemaFacts(field, `${path}.${name}`, isReply);
    }
  }

  const facts: Record<string, string[]> = {};
  const required: Record<string, string[]> = {};
  for (const [path, methods] of Object.entries<any>(document.paths)) {
    for (const [method, operation] of Object.entries<any>(methods)) {
      const route = `${method.toUpperCase()} ${path.replace(/\{\w+\}/g, '{}')}`;
      facts[route] = [];
      required[route] = [];
      for (const { in: place, name, schema, required: must } of operation.parameters ?? []) {
        if (place === 'path') continue;
        facts[route].push(`${place} ${name}`, ...schemaFacts(schema, `${place} ${name}`, false));
        if (must) required[route].push(name);
      }
      for (const [type, { schema }] of Object.entries<any>(operation.requestBody?.content ?? {})) {
        facts[route].push(`takes ${type}`, ...schemaFacts(schema, 'body', false));
        if (type === 'application/json') required[route].push(...(resolve(schema).required ?? []));
      }
      for (const [status, { content = {} }] of Object.entries<any>(operation.responses)) {
        // The routes share their errors, which are listed once.
        const list = status === 'default' ? (facts.errors ??= []) : facts[route];
        list.push(`answers ${status}`);
        for (const [type, { schema }] of Object.entries<any>(content)) {
          list.push(`gives ${type}`, ...schemaFacts(schema, 'reply', true));
        }
      }
    }
  }
  return { facts, required };
}
