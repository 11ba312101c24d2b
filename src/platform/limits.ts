/** Code points of all the input of one request, as sent. */
export const MAX_CHARACTERS = 1_000_000;
export const MAX_SEGMENTS = 20_000;
export const MAX_SEGMENT_CHARACTERS = 20_000;
export const MAX_NESTING = 256;
