import { ApiProperty } from '@nestjs/swagger';
import { Optional } from '../../platform/http/parameters.js';
import { Honours, IsCode, IsFlag, IsTexts } from '../rules.js';
import { countCharacters } from '../../documents/characters.js';
import { MustBe } from '../../platform/rules.js';
import { TEXT_SCHEMA } from '../../requests/reading/view.dto.js';
import { MAX_GUIDANCE_CHARACTERS } from '../../requests/submission.js';

type Flag = boolean | number | string;

const MAX_INSTRUCTIONS = 10;
const MAX_INSTRUCTION_CHARACTERS = 300;

function isInstructions(value: unknown): boolean {
  const list: unknown[] = Array.isArray(value) ? value : [value];
  const fits = (item: unknown): boolean =>
    typeof item === 'string' && countCharacters(item) <= MAX_INSTRUCTION_CHARACTERS;
  return list.length <= MAX_INSTRUCTIONS && list.every(fits);
}

/** DeepL's other options are refused by name, as unknown fields. */
export class DeeplTranslation {
  @IsTexts
  text!: string | string[];

  @ApiProperty()
  @IsCode
  target_lang!: string;

  @Optional({ description: 'Detected for each text, if left out.' })
  @IsCode
  source_lang?: string;

  @Honours('html')
  tag_handling?: 'html';

  @Honours('1', 'nonewlines', '0')
  split_sentences?: string | number;

  @Honours('default', 'more', 'less', 'prefer_more', 'prefer_less')
  formality?: string;

  @Optional({ description: `Only its first ${MAX_GUIDANCE_CHARACTERS} characters are used.` })
  @MustBe('a string', (value) => typeof value === 'string')
  context?: string;

  @Optional(TEXT_SCHEMA)
  @MustBe(
    `up to ${MAX_INSTRUCTIONS} strings of up to ${MAX_INSTRUCTION_CHARACTERS} characters`,
    isInstructions,
  )
  custom_instructions?: string | string[];

  @Honours('latency_optimized', 'prefer_quality_optimized')
  model_type?: string;

  /** True forbids corrections of format and false allows them. Fanfold makes none. */
  @IsFlag
  preserve_formatting?: Flag;

  /** It acts on XML alone, which is refused. */
  @IsFlag
  outline_detection?: Flag;

  @IsFlag
  show_billed_characters?: Flag;
}

export class LanguagesV2Query {
  @Honours('source', 'target')
  type?: string;
}

export class LanguagesV3Query {
  @Honours('translate_text')
  resource?: string;
}
