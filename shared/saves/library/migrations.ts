import { SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import { wrongArgument } from '../../options.ts';
import { collectContainers } from '../../values/graph.ts';
import type { DataVersions } from './data-versions.ts';
import { MigrationCheck } from './migration-check.ts';

// The types of old saves are gone from a game's source, so a migration gets its objects untyped.
// oxlint-disable-next-line typescript/no-explicit-any
type Untyped = Record<string, any>;

/** Changes all objects of a slot in place, or returns new ones. It may run more than once for a slot. */
export type Migration = (objects: Untyped) => Untyped | void | Promise<Untyped | void>;

export type Migrations = Readonly<Record<number, Migration>>;

export function toDataVersions(dataVersion: number | undefined, migrations: Migrations): DataVersions {
  const steps = Object.keys(migrations).map(Number);
  const current = dataVersion ?? (steps.length ? Math.max(...steps) : undefined);
  const fits = (target: number) => Number.isInteger(target) && target >= 1 && target <= (current ?? 0);
  if (!steps.every((target) => fits(target) && typeof migrations[target] === 'function')) {
    throw wrongArgument(
      msg('migrations must be functions, each under the data version that it leads to, from 1 to dataVersion.'),
    );
  }
  if (current !== undefined && !(Number.isSafeInteger(current) && current >= 0)) {
    throw wrongArgument(msg('dataVersion must be a whole number, 0 or more.'));
  }
  return { current, steps };
}

export async function runMigrations(
  migrations: Migrations,
  steps: number[],
  objects: Untyped,
  isListed: (className: string) => boolean,
): Promise<Untyped> {
  for (const target of steps) {
    try {
      const check = new MigrationCheck(objects, isListed);
      const result = (await migrations[target]?.(objects)) ?? objects;
      // `(all) => (all.player = {})` and `(all) => all.bag.push(1)` return something by accident.
      if (
        typeof result !== 'object' ||
        Array.isArray(result) ||
        (result !== objects && collectContainers(objects).has(result))
      ) {
        throw new TypeError("it must return nothing or all of the slot's objects, and returned one value");
      }
      check.assertPreserved(result);
      objects = result;
    } catch (cause) {
      const why =
        cause instanceof SlotkeeperError ? cause.text : cause instanceof Error ? cause.message : String(cause);
      const text = msg('The migration to data version {target} failed: {why}. The save is left untouched.', {
        target,
        why,
      });
      throw new SlotkeeperError('migration-failed', text, { cause });
    }
  }
  return objects;
}
