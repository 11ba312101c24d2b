import { ApiProperty } from '@nestjs/swagger';
import { Optional } from '../../platform/http/parameters.js';
import { Honours, IsCode, IsFlag, IsTexts } from '../rules.js';

type Flag = boolean | number | string;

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

  @Honours('default', 'prefer_more', 'prefer_less')
  formality?: string;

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
