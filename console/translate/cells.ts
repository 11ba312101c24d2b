/** Sizes are in CSS pixels. Cells shrink until all of them fit. */
const MAX_HEIGHT = 220;
const MAX_PITCH = 28;
const SWATCH = 16;

/** Each status has a shape besides its colour. A shape fills a square of side 1. */
const SHAPES = {
  done: 'M0 0H1V1H0Z',
  pending: 'M.2 .2H.8V.8H.2Z',
  running: 'M0 0H1V1H0ZM.2 .2H.8V.8H.2Z',
  timed_out: 'M0 0H1V1H0ZM.88 .12L.12 .88H.88Z',
  failed: 'M.16 0L.5 .34L.84 0L1 .16L.66 .5L1 .84L.84 1L.5 .66L.16 1L0 .84L.34 .5L0 .16Z',
  cancelled: 'M0 .4H1V.6H0Z',
};

export type CellStatus = keyof typeof SHAPES;

export interface Layout {
  columns: number;
  /** From one cell to the next, in CSS pixels. */
  pitch: number;
}

/** Draws a cell for each status, and returns where they lie. */
export function drawCells(
  canvas: HTMLCanvasElement,
  statuses: CellStatus[],
  selected: number,
): Layout {
  // In device pixels, so that every cell has sharp edges.
  const width = Math.floor(canvas.clientWidth * devicePixelRatio);
  let columns = Math.ceil(canvas.clientWidth / MAX_PITCH);
  const heightOf = (): number => Math.ceil(statuses.length / columns) * Math.floor(width / columns);
  while (width / (columns + 1) >= 2 && heightOf() > MAX_HEIGHT * devicePixelRatio) columns++;
  const pitch = Math.floor(width / columns);
  columns = Math.floor(width / pitch);
  const corner = (index: number): [number, number] => [
    (index % columns) * pitch,
    Math.floor(index / columns) * pitch,
  ];
  const context = resized(canvas, width, Math.max(1, heightOf()));

  // Cells of one status that follow each other in a row are a single fill with a pattern.
  const patterns: Partial<Record<CellStatus, CanvasPattern>> = {};
  let start = 0;
  for (const [index, status] of statuses.entries()) {
    const end = index + 1;
    if (statuses[end] === status && end % columns !== 0) continue;
    context.fillStyle = patterns[status] ??= context.createPattern(
      paint(document.createElement('canvas'), status, pitch),
      'repeat',
    ) as CanvasPattern;
    context.fillRect(...corner(start), (end - start) * pitch, pitch);
    start = end;
  }
  if (selected >= 0) {
    const [x, y] = corner(selected);
    Object.assign(context, { strokeStyle: colourOf('ink'), lineWidth: 2 * devicePixelRatio });
    const side = Math.max(pitch - 2, 8 * devicePixelRatio);
    context.strokeRect(x + (pitch - side) / 2, y + (pitch - side) / 2, side, side);
  }
  return { columns, pitch: pitch / devicePixelRatio };
}

export function drawSwatch(canvas: HTMLCanvasElement | null, status: CellStatus): void {
  if (canvas) paint(canvas, status, Math.round(SWATCH * devicePixelRatio));
}

function paint(canvas: HTMLCanvasElement, status: CellStatus, pitch: number): HTMLCanvasElement {
  const gap = pitch < 4 ? 0 : Math.round(pitch / 7);
  const context = resized(canvas, pitch, pitch);
  context.setTransform(pitch - gap, 0, 0, pitch - gap, gap >> 1, gap >> 1);
  context.fillStyle = colourOf(status === 'running' ? 'done' : status);
  context.fill(new Path2D(SHAPES[status]), 'evenodd');
  return canvas;
}

function resized(
  canvas: HTMLCanvasElement,
  width: number,
  height: number,
): CanvasRenderingContext2D {
  return Object.assign(canvas, { width, height }).getContext('2d') as CanvasRenderingContext2D;
}

function colourOf(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
