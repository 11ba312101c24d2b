import { applyDecorators } from '@nestjs/common';
import { IsOptional, validateSync } from 'class-validator';
import { IsWholeNumber, MustBe } from '../rules.js';
import { type Env, MAX_TIMER_MS, parseWholeNumber, SetupError } from './env.js';

interface Variable {
  name: string;
  parse: (text: string) => unknown;
}

const variables = new Map<string | symbol, Variable>();

/** Binds a property to an environment variable. The property's initial value is the default. */
export function Setting(name: string, parse: Variable['parse'] = String): PropertyDecorator {
  return (target, property) => {
    variables.set(property, { name, parse });
    IsOptional()(target, property);
  };
}

export function NumberSetting(
  name: string,
  min: number,
  max: number = MAX_TIMER_MS,
): PropertyDecorator {
  return applyDecorators(Setting(name, parseWholeNumber), IsWholeNumber(min, max));
}

export function ChoiceSetting(name: string, choices: readonly string[]): PropertyDecorator {
  const isChoice = (value: unknown): boolean => choices.includes(value as string);
  return applyDecorators(Setting(name), MustBe(`one of ${choices.join(', ')}`, isChoice));
}

/** Fills in the properties whose variable is set, and checks them against their rules. */
export function assignSettings(settings: object, env: Env): void {
  for (const [property, { name, parse }] of variables) {
    const text = env.string(name);
    if (text !== undefined) Reflect.set(settings, property, parse(text));
  }
  const faults = validateSync(settings).map(({ property, constraints = {} }) => {
    const name = variables.get(property)?.name ?? property;
    const rule = Object.values(constraints).join().replace(property, name);
    return `${rule}, not "${env.string(name)}"`;
  });
  if (faults.length > 0) throw new SetupError(faults.join('; '));
}
