import type { VNode } from 'preact';
import type { Run } from './run.js';
import { nameOf, statusOf } from './status.js';

interface Props {
  runs: Run[];
  selected: Run | undefined;
  onSelect: (run: Run) => void;
}

export function RunList({ runs, selected, onSelect }: Props): VNode {
  return (
    <section class="card" id="runs" aria-labelledby="runs-title">
      <h2 id="runs-title">Recent requests</h2>
      <ul>
        {runs.map((run) => {
          const { state, title } = statusOf(run);
          return (
            <li key={run.key}>
              <button
                data-state={state}
                aria-current={run === selected || undefined}
                onClick={() => onSelect(run)}
              >
                <bdi class="name">{nameOf(run)}</bdi> <span class="state">{title}</span>
              </button>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
