import type { Response } from 'express';
import { mapSlices } from '../reading/slices.js';
import type { RequestView } from '../reading/view.dto.js';

/** Sends what `response.json` would, without holding up other callers for a large request. */
export async function sendView(response: Response, view: RequestView): Promise<void> {
  const { segments, ...rest } = view;
  const head = Buffer.from(`${JSON.stringify(rest).slice(0, -1)},"segments":[`);
  const lists = await mapSlices(segments, (slice, at) =>
    Buffer.from((at > 0 ? ',' : '') + JSON.stringify(slice).slice(1, -1)),
  );
  response.type('json').send(Buffer.concat([head, ...lists, Buffer.from(']}')]));
}
