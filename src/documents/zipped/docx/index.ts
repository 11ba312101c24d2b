import type { Archive } from '../archive.js';
import { graphicRules } from '../ooxml/drawing.js';
import { partsByType } from '../ooxml/package.js';
import type { Part } from '../part.js';
import { localizeStory, localizeStyles } from './localize.js';
import { storyParagraphs } from './story.js';

export function docxParts(archive: Archive): Part[] {
  const story = { paragraphs: storyParagraphs, localize: localizeStory };
  return partsByType(archive, [
    [/\.main\+xml/, story],
    [/wordprocessingml\.(?:header|footer|footnotes|endnotes|comments)\+xml/, story],
    [/wordprocessingml\.styles\+xml/, { localize: localizeStyles }],
    ...graphicRules({ chartLabels: true }),
  ]);
}
