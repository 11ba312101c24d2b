/** A fault in how Fanfold is set up. Its message names the cure, and is shown without a stack. */
export class SetupError extends Error {}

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
    const items = (this.string(name) ?? '').split(',').map((item) => item.trim());
    const distinct = [...new Set(items.filter(Boolean))];
    return distinct.length > 0 ? distinct : undefined;
  }

  /** The default `max` is the longest delay that a timer accepts. */
  integer(name: string, min: number, max: number = 2 ** 31 - 1): number | undefined {
    const value = this.string(name);
    if (value === undefined) return undefined;
    if (/^\d+$/.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
    throw new SetupError(`${name} must be a whole number from ${min} to ${max}, not "${value}"`);
  }

  boolean(name: string): boolean | undefined {
    const value = this.string(name);
    if (value === undefined) return undefined;
    if (/^(true|1|on|yes)$/i.test(value)) return true;
    if (/^(false|0|off|no)$/i.test(value)) return false;
    throw new SetupError(`${name} must be true or false, not "${value}"`);
  }

  oneOf<T extends string>(name: string, choices: readonly T[]): T | undefined {
    const value = this.string(name);
    if (value === undefined) return undefined;
    const choice = choices.find((candidate) => candidate === value);
    if (choice !== undefined) return choice;
    throw new SetupError(`${name} must be one of ${choices.join(', ')}, not "${value}"`);
  }
}
