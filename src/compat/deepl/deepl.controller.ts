import { Controller, Get, HttpCode, Post, Query, Res, UseFilters, UseGuards } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiSecurity, ApiTags } from '@nestjs/swagger';
import type { Response } from 'express';
import { CurrentCaller } from '../../accounts/access.guard.js';
import type { Caller } from '../../accounts/keys.service.js';
import { UsageService } from '../../billing/usage/usage.service.js';
import { baseLanguage } from '../../documents/scripts.js';
import { canonicalLanguage } from '../../engines/languages.js';
import { Access } from '../../platform/http/access.js';
import { checkFields } from '../../platform/http/fields.js';
import { MAX_SEGMENT_CHARACTERS } from '../../platform/limits.js';
import type { NewRequest } from '../../requests/http/request-fields.dto.js';
import { Deliveries } from '../deliveries.js';
import { RefusesWith, TakesBody } from '../docs.js';
import { Language, Languages } from '../languages.js';
import { readParameters } from '../parameters.js';
import { Translator } from '../translator.js';
import { DeeplTranslation, LanguagesV2Query, LanguagesV3Query } from './deepl.dto.js';
import { DeeplFilter } from './deepl.filter.js';
import { DeeplGuard } from './deepl.guard.js';
import { Needs } from '../../engines/catalog/features.js';
import { FORMALITIES } from '../../engines/engine.js';
import { MAX_GUIDANCE_CHARACTERS } from '../../requests/submission.js';

/** The protocol has no way to say that there is no limit. */
const NO_LIMIT = 1_000_000_000_000;

const SPLITTING: Record<string, NewRequest> = {
  nonewlines: { newlines: 'join' },
  0: { newlines: 'join', maxSegmentCharacters: MAX_SEGMENT_CHARACTERS },
};

function guidanceOf({
  context,
  custom_instructions,
  formality,
}: DeeplTranslation): Omit<Needs, 'targetLang'> {
  const firstCharacters = [...(context ?? '').slice(0, 2 * MAX_GUIDANCE_CHARACTERS)];
  return {
    instruction: [custom_instructions ?? []].flat().join('\n').toWellFormed(),
    context: firstCharacters.slice(0, MAX_GUIDANCE_CHARACTERS).join('').toWellFormed(),
    formality: FORMALITIES.find((known) => formality?.endsWith(known)),
    formalityIsHint: formality?.startsWith('prefer_'),
  };
}

@ApiTags('DeepL')
@ApiSecurity('deepl')
@RefusesWith('message')
@Access('open')
@UseGuards(DeeplGuard)
@UseFilters(DeeplFilter)
@Controller()
export class DeeplController {
  constructor(
    private readonly translator: Translator,
    private readonly deliveries: Deliveries,
    private readonly languages: Languages,
    private readonly usage: UsageService,
  ) {}

  @Post('v2/translate')
  @HttpCode(200)
  @ApiOperation({ summary: 'Translate texts, all or none; only a delivered answer is billed' })
  @TakesBody(DeeplTranslation, {
    text: ['The house is red.'],
    source_lang: 'EN',
    target_lang: 'ES',
  })
  @ApiOkResponse({ description: '`{translations: [{text, detected_source_language}]}`' })
  async translate(@CurrentCaller() caller: Caller, @Res() response: Response): Promise<void> {
    const given = checkFields(DeeplTranslation, await readParameters(response.req));
    const call = {
      ...SPLITTING[String(given.split_sentences)],
      ...guidanceOf(given),
      text: [given.text].flat(),
      format: given.tag_handling,
      sourceLang: canonicalLanguage(given.source_lang ?? ''),
      targetLang: given.target_lang,
    };
    const showBilled = /^(true|1)$/i.test(String(given.show_billed_characters));
    await this.deliveries.deliver(caller.accountId, response, async (delivery) => {
      const translations = await this.translator.translate(caller, call, delivery);
      return {
        translations: translations.map(({ text, detected, billedCharacters }) => ({
          detected_source_language: baseLanguage(
            detected?.language ?? String(call.sourceLang),
          ).toUpperCase(),
          text,
          billed_characters: showBilled ? billedCharacters : undefined,
        })),
      };
    });
  }

  @Get('v2/usage')
  @ApiOperation({ summary: "Read this month's input characters, and the account's limit" })
  @ApiOkResponse({ description: '`{character_count, character_limit}`' })
  async readUsage(@CurrentCaller() { accountId }: Caller): Promise<object> {
    const { inputCharacters, monthlyCharacterLimit } = await this.usage.report({ accountId });
    return { character_count: inputCharacters, character_limit: monthlyCharacterLimit ?? NO_LIMIT };
  }

  @Get('v2/languages')
  @ApiOperation({ summary: 'List the source languages, or the target languages' })
  @ApiOkResponse({ description: '`[{language, name, supports_formality}]`' })
  async listV2(@Query() { type }: LanguagesV2Query): Promise<object[]> {
    return (await this.usable())
      .filter((language) => (type === 'target' ? language.asTarget : language.asSource))
      .map(({ code, name, formality }) => ({
        language: code.toUpperCase(),
        name,
        supports_formality: formality,
      }));
  }

  @Get('v3/languages')
  @ApiOperation({ summary: 'List the languages, each with its uses' })
  @ApiOkResponse({ description: '`[{lang, name, usable_as_source, usable_as_target, …}]`' })
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- declared so that it is checked
  async listV3(@Query() _query: LanguagesV3Query): Promise<object[]> {
    return (await this.usable()).map(({ code, name, asSource, asTarget, formality }) => ({
      lang: code,
      name,
      usable_as_source: asSource,
      usable_as_target: asTarget,
      status: 'stable',
      features: formality ? { formality: { status: 'stable' } } : {},
    }));
  }

  /** In this protocol only a target has variants. */
  private async usable(): Promise<
    (Omit<Language, 'targets'> & { asSource: boolean; asTarget: boolean })[]
  > {
    const languages = await this.languages.list();
    const allTargets = new Set(languages.flatMap(({ targets }) => targets));
    return languages.map(({ code, name, targets, formality }) => ({
      code,
      formality,
      name,
      asSource: targets.length > 0 && code === baseLanguage(code),
      asTarget: allTargets.has(code),
    }));
  }
}
