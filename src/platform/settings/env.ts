/** A fault in how Fanfold is set up. Its message names the cure, and is shown without a stack. */
export class SetupError extends Error {}

/** The longest delay that a timer accepts. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

export function parseWholeNumber(text: string): number {
  return /^\d+$/.test(text) ? Number(text) : NaN;
}

export function parseBoolean(text: string): boolean | undefined {
  if (/^(true|1|on|yes)$/i.test(text)) return true;
  return /^(false|0|off|no)$/i.test(text) ? false : undefined;
}

export function parseList(text: string): string[] | undefined {
  const items = new Set(text.split(',').map((item) => item.trim()));
  items.delete('');
  return items.size > 0 ? [...items] : undefined;
}

/** Typed access to environment variables. An empty value counts as unset. */
export class Env {
  constructor(private readonly values: Readonly<Record<string, string | undefined>>) {}

  string(name: string): string | undefined {
    return this.values[name]?.trim() || undefined;
  }

  required(name: string, example: string): string {
    const value = this.string(name);
    if (value === undefined) throw new SetupError(`${name} must be set, for example to ${example}`);
    return value;
  }

  list(name: string): string[] | undefined {
    return parseList(this.string(name) ?? '');
  }

  integer(name: string, min: number, max: number = MAX_TIMER_MS): number | undefined {
    const text = this.string(name);
    if (text === undefined) return undefined;
    const value = parseWholeNumber(text);
    if (value >= min && value <= max) return value;
    throw new SetupError(`${name} must be a whole number from ${min} to ${max}, not "${text}"`);
  }

  boolean(name: string): boolean | undefined {
    const text = this.string(name);
    const value = parseBoolean(text ?? '');
    if (text === undefined || value !== undefined) return value;
    throw new SetupError(`${name} must be true or false, not "${text}"`);
  }

  oneOf<T extends string>(name: string, choices: readonly T[]): T | undefined {
    const value = this.string(name);
    if (value === undefined) return undefined;
    const choice = choices.find((candidate) => candidate === value);
    if (choice !== undefined) return choice;
    throw new SetupError(`${name} must be one of ${choices.join(', ')}, not "${value}"`);
  }
}
