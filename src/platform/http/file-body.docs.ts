import { applyDecorators, type Type } from '@nestjs/common';
import { ApiExtension, ApiQuery, type OpenAPIObject } from '@nestjs/swagger';

type Operation = NonNullable<OpenAPIObject['paths'][string]['post']>;

const FILE_TYPES = 'x-file-types';

export const BINARY = { schema: { type: 'string', format: 'binary' } };

/** Documents that a file can take the place of a JSON body, with the fields of `query` in the URL. */
export function OrFileBody(mediaTypes: string[], query: Type): MethodDecorator {
  return applyDecorators(ApiQuery({ type: query }), ApiExtension(FILE_TYPES, mediaTypes));
}

/** Completes what `OrFileBody` marked, since Nest gives all media types of a body one schema. */
export function addFileBodies({ paths }: OpenAPIObject): void {
  for (const { post, put } of Object.values(paths)) {
    for (const operation of [post, put]) if (operation) addFileBody(operation);
  }
}

function addFileBody(operation: Operation & { [FILE_TYPES]?: string[] }): void {
  const { [FILE_TYPES]: mediaTypes, requestBody, parameters = [] } = operation;
  if (!mediaTypes || !requestBody || '$ref' in requestBody) return;
  delete operation[FILE_TYPES];
  for (const type of mediaTypes) requestBody.content[type] = BINARY;
  requestBody.description =
    'JSON, or a file: choose its media type, and put the fields in the query.';

  // Swagger UI sends every default, example and empty object, and a JSON body takes no query.
  for (const parameter of parameters) {
    if ('$ref' in parameter || parameter.in !== 'query') continue;
    const schema = { ...parameter.schema, default: undefined, example: undefined };
    const isObject = 'type' in schema && schema.type === 'object';
    parameter.schema = isObject ? { type: 'string', description: 'A JSON object.' } : schema;
  }
}
