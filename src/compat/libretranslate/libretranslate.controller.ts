import {
  applyDecorators,
  Controller,
  Get,
  HttpCode,
  Post,
  Res,
  UseFilters,
  UseGuards,
} from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiSecurity, ApiTags } from '@nestjs/swagger';
import type { Response } from 'express';
import { CurrentCaller } from '../../accounts/access.guard.js';
import type { Caller } from '../../accounts/keys.service.js';
import type { Detection } from '../../documents/detect.js';
import { LIBRETRANSLATE_TAGS } from '../../engines/languages.js';
import { Access } from '../../platform/http/access.js';
import { assertWithinLimits } from '../../requests/admission/input-limits.js';
import { TextThreads } from '../../requests/text-threads/text-threads.js';
import { Deliveries } from '../deliveries.js';
import { RefusesWith, TakesBody } from '../docs.js';
import { type Language, Languages } from '../languages.js';
import { UNDETECTED } from '../sources.js';
import { Translator } from '../translator.js';
import { isAuto, LibreDetection, LibreTranslation } from './libretranslate.dto.js';
import { LibreTranslateFilter } from './libretranslate.filter.js';
import { LibreFields, LibreTranslateGuard } from './libretranslate.guard.js';

const NeedsKey = applyDecorators(
  UseGuards(LibreTranslateGuard),
  ApiSecurity('libretranslate'),
  HttpCode(200),
);

function tagOf(code: string): string {
  return LIBRETRANSLATE_TAGS.get(code.toLowerCase()) ?? code;
}

@ApiTags('LibreTranslate')
@RefusesWith('error')
@Access('open')
@UseFilters(LibreTranslateFilter)
@Controller()
export class LibreTranslateController {
  constructor(
    private readonly translator: Translator,
    private readonly deliveries: Deliveries,
    private readonly languages: Languages,
    private readonly threads: TextThreads,
  ) {}

  @Post('translate')
  @NeedsKey
  @ApiOperation({ summary: 'Translate texts, all or none; only a delivered answer is billed' })
  @TakesBody(LibreTranslation, { q: 'The house is red.', source: 'en', target: 'es' })
  @ApiOkResponse({ description: '`{translatedText}`, and for `auto` also `detectedLanguage`' })
  translate(
    @CurrentCaller() caller: Caller,
    @LibreFields() { q, source, target, format }: LibreTranslation,
    @Res() response: Response,
  ): Promise<void> {
    const sourceLang = isAuto(source) ? undefined : tagOf(source);
    const call = { text: [q].flat(), format, sourceLang, targetLang: tagOf(target) };
    const likeQ = (values: unknown[]): unknown => (Array.isArray(q) ? values : values[0]);
    return this.deliveries.deliver(caller.accountId, response, async (delivery) => {
      const translations = await this.translator.translate(caller, call, delivery);
      return {
        translatedText: likeQ(translations.map(({ text }) => text)),
        ...(isAuto(source) && {
          detectedLanguage: likeQ(translations.map(({ detected }) => detected)),
        }),
      };
    });
  }

  @Post('detect')
  @NeedsKey
  @ApiOperation({ summary: "Detect a text's language, free of charge" })
  @TakesBody(LibreDetection, { q: 'The house is red.' })
  @ApiOkResponse({ description: '`[{confidence, language}]`' })
  async detect(
    @CurrentCaller() { accountId }: Caller,
    @LibreFields() { q }: LibreDetection,
  ): Promise<Detection[]> {
    assertWithinLimits({ text: q });
    return [(await this.threads.run(accountId, 'detectLanguage', q, 'text', null)) ?? UNDETECTED];
  }

  @Get('languages')
  @ApiOperation({ summary: 'List the languages, each with its targets; it needs no key' })
  @ApiOkResponse({ description: '`[{code, name, targets}]`' })
  async list(): Promise<Omit<Language, 'formality'>[]> {
    return (await this.languages.list()).map(({ code, name, targets }) => ({
      code,
      name,
      targets,
    }));
  }
}
