import type { VNode } from 'preact';
import { ErrorNotice } from '../shared/notice.js';
import { useData } from '../shared/use-data.js';

export function Translate(): VNode {
  const { error } = useData((fanfold) => fanfold.engines(), [], { everyMs: 5000 });
  return <ErrorNotice error={error} />;
}
