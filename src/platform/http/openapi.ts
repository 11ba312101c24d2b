import type { INestApplication } from '@nestjs/common';
import { ApiProperty, DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import { VERSION } from '../version.js';
import { PROBLEM_STATUS } from './problem.js';

class ProblemBody {
  @ApiProperty() title!: string;
  @ApiProperty() status!: number;
  @ApiProperty({ enum: Object.keys(PROBLEM_STATUS) }) code!: string;
  @ApiProperty({ description: 'Names the field and the cure.' }) detail!: string;
}

export function serveOpenApi(app: INestApplication): void {
  const config = new DocumentBuilder()
    .setTitle('Fanfold')
    .setVersion(VERSION)
    .setDescription('Splits a request into segments, runs them in parallel and bills what is done.')
    .addBearerAuth({ type: 'http', bearerFormat: 'API key' }, 'account')
    .addBearerAuth({ type: 'http', bearerFormat: 'ADMIN_TOKEN' }, 'admin')
    .addApiKey(
      { type: 'apiKey', in: 'header', name: 'Authorization', description: 'DeepL-Auth-Key <key>' },
      'deepl',
    )
    .addApiKey(
      { type: 'apiKey', in: 'query', name: 'api_key', description: 'Better sent in the body.' },
      'libretranslate',
    )
    .addGlobalResponse({
      status: 'default',
      description: 'A refusal (RFC 9457).',
      content: {
        'application/problem+json': { schema: { $ref: '#/components/schemas/ProblemBody' } },
      },
    })
    .build();
  SwaggerModule.setup(
    'docs',
    app,
    () => SwaggerModule.createDocument(app, config, { extraModels: [ProblemBody] }),
    { jsonDocumentUrl: 'openapi.json', raw: ['json'], customSiteTitle: 'Fanfold API' },
  );
}
