import type { VNode } from 'preact';
import type { Choice } from './choices.js';

interface Props extends Choice {
  id: string;
  label: string;
  onChange: (value: string) => void;
}

export function Select({ id, label, options, value, onChange }: Props): VNode {
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}
