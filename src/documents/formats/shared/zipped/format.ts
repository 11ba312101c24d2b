import { dropForbidden } from '../../../syntax/xml/escape.js';
import { escapingWith, type ZippedFormat } from '../../format.js';

type Description<Name> = { name: Name; mediaType: string } & Pick<ZippedFormat, 'loadParts'>;

/** Adds what all the formats have in common that `files.ts` splits and assembles. */
export function zippedFormat<Name extends string>(
  format: Description<Name>,
): ZippedFormat & Description<Name> {
  return {
    ...format,
    extensions: [`.${format.name}`],
    binary: true,
    // This writes an extract, whose own syntax is made of characters that XML forbids.
    write: escapingWith(dropForbidden),
  };
}
