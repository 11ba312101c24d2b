import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { SegmentView } from '../shared/client.js';
import { count } from '../shared/format.js';
import { type CellStatus, drawCells, drawSwatch, type Layout } from './cells.js';

export const STATUS_LABELS: Record<CellStatus, string> = {
  done: 'Done',
  pending: 'Waiting',
  running: 'Still running',
  timed_out: 'Timed out',
  failed: 'Failed',
  cancelled: 'Cancelled',
};

export function cellStatusOf(segment: SegmentView | undefined): CellStatus {
  if (!segment || segment.status === 'processing') return 'pending';
  return segment.running ? 'running' : segment.status;
}

interface Props {
  segments: (SegmentView | undefined)[];
  /** -1 for none. */
  selected: number;
  onSelect: (index: number) => void;
}

/** A cell for each segment. To a screen reader it is a slider over them. */
export function SegmentGrid({ segments, selected, onSelect }: Props): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const layout = useRef<Layout>({ columns: 1, pitch: 1 });
  const statuses = segments.map(cellStatusOf);
  const at = Math.max(selected, 0);

  useRenderOnRestyle();
  useLayoutEffect(() => {
    if (canvas.current?.clientWidth) layout.current = drawCells(canvas.current, statuses, selected);
  });

  function click({ offsetX, offsetY }: MouseEvent): void {
    const { pitch, columns } = layout.current;
    const column = Math.min(Math.floor(offsetX / pitch), columns - 1);
    const index = Math.floor(offsetY / pitch) * columns + column;
    if (index < segments.length) onSelect(index);
  }

  function move(event: KeyboardEvent): void {
    const { columns } = layout.current;
    const steps: Record<string, number> = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      Home: -Infinity,
      End: Infinity,
    };
    const step = steps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    onSelect(Math.max(0, Math.min(selected + step, segments.length - 1)));
  }

  return (
    <>
      <canvas
        ref={canvas}
        id="grid"
        tabIndex={0}
        role="slider"
        aria-label="Segment"
        aria-valuemin={1}
        aria-valuemax={statuses.length}
        aria-valuenow={at + 1}
        aria-valuetext={`${at + 1} of ${statuses.length}: ${STATUS_LABELS[statuses[at] ?? 'pending']}`}
        onClick={click}
        onKeyDown={move}
      />
      <Legend statuses={statuses} />
    </>
  );
}

function Legend({ statuses }: { statuses: CellStatus[] }): VNode {
  const present = (Object.keys(STATUS_LABELS) as CellStatus[])
    .map((status) => ({ status, cells: statuses.filter((other) => other === status).length }))
    .filter(({ cells }) => cells > 0);
  return (
    <ul id="legend" aria-label="Segments by status">
      {present.map(({ status, cells }) => (
        <li key={status}>
          <canvas aria-hidden ref={(swatch) => drawSwatch(swatch, status)} />
          {STATUS_LABELS[status]} <b>{count(cells)}</b>
        </li>
      ))}
    </ul>
  );
}

/** A canvas does not follow the window's size or colours by itself. */
function useRenderOnRestyle(): void {
  const [, setCause] = useState<Event>();
  useLayoutEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    addEventListener('resize', setCause, { signal });
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', setCause, { signal });
    return () => leaving.abort();
  }, []);
}
