import { MAX_PAGE_SIZE, type Page, type PageQuery } from '../../platform/http/paging.js';

/** Every page of a list, as one. */
export async function wholeList<T>(read: (page: PageQuery) => Promise<Page<T>>): Promise<Page<T>> {
  const whole: Page<T> = { data: [], nextCursor: null };
  for (;;) {
    const page = await read({ after: whole.nextCursor ?? undefined, limit: MAX_PAGE_SIZE });
    if (page.nextCursor === null) return whole;
    whole.data.push(...page.data);
    whole.nextCursor = page.nextCursor;
  }
}
