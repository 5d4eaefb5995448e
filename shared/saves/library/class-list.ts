import { msg } from '../../messages/text.ts';
import { checkOptions, wrongArgument } from '../../options.ts';
import { Classes, findBaseByName, type Class, type ClassList, type Listed, type Saving } from '../encoding/classes.ts';

const HOOKS = ['save', 'revive', 'create', 'load'] as const;

/** A subclass inherits static fields, but these hooks were written for its parent. */
function ownSaving(made: Class): Saving {
  const { saving } = made as { saving?: unknown };
  return (Object.hasOwn(made, 'saving') && typeof saving === 'object' && saving) || {};
}

function toListed(name: string, entry: ClassList[string]): Listed {
  const given = typeof entry === 'function' ? { class: entry } : entry;
  if (typeof given?.class !== 'function' || !given.class.prototype)
    throw wrongArgument(msg("classes.{name} must be a class, or '{' class, … '}'.", { name }));
  if (findBaseByName(name))
    throw wrongArgument(msg('classes.{name} must be under a name that no built-in class has.', { name }));
  const listed = { ...ownSaving(given.class), ...given };
  const { omit = [], save, revive, create, load } = checkOptions(listed, ['class', 'omit', ...HOOKS]);
  if (
    !Array.isArray(omit) ||
    !HOOKS.every((hook) => listed[hook] === undefined || typeof listed[hook] === 'function')
  ) {
    throw wrongArgument(
      msg('classes.{name} must be given a list as omit, and functions as {hooks}.', { name, hooks: HOOKS }),
    );
  }
  if (save && !revive && !load)
    throw wrongArgument(msg('classes.{name} must be given "revive" or "load" beside "save".', { name }));
  if (revive && (load || create))
    throw wrongArgument(msg('classes.{name} must be given "revive" without "load" or "create".', { name }));
  return { ...listed, name } as Listed;
}

const makesItsOwn = ({ save, revive, create }: Saving) => Boolean(save ?? revive ?? create);

/** `omit` and `load` pass to subclasses. The other hooks would drop a subclass's fields, or make the parent in its place. */
function withInherited(listed: Listed, all: Listed[]): Listed {
  const parents: Saving[] = [];
  for (let above = listed.class.prototype; (above = Object.getPrototypeOf(above));) {
    const made = above.constructor as Class;
    parents.push(all.find((other) => other.class === made) ?? ownSaving(made));
  }
  if (!makesItsOwn(listed) && parents.some(makesItsOwn)) {
    throw wrongArgument(
      msg(
        '{name} must be given its own "save", "revive" or "create", as its parent class has. Where the parent\'s serve it too, write "static saving = Parent.saving".',
        { name: `classes.${listed.name}` },
      ),
    );
  }
  const omits = [...new Set([listed, ...parents].map(({ omit }) => omit))].filter((omit) => omit !== undefined);
  const above = listed.save || listed.revive ? undefined : parents.find(({ load, save }) => load && !save);
  return {
    ...listed,
    omit: omits.length ? omits.flat() : undefined,
    load: (listed.load ?? above?.load) as Listed['load'],
  };
}

/** A class that is listed twice is saved under its first name, and loads under both. */
export function toClasses(list: ClassList | undefined): Classes {
  if (list === undefined) return new Classes();
  // A list would have only the classes' own names, which a minifier changes.
  if (typeof list !== 'object' || list === null || Array.isArray(list)) {
    throw wrongArgument(msg("classes must be an object such as '{' Hero, Item '}'."));
  }
  const all: Listed[] = [];
  for (const [name, entry] of Object.entries(list)) {
    const first = all.find((listed) => listed.class === entry);
    const listed = toListed(name, entry);
    all.push({ ...(first ?? listed), name });
  }
  return new Classes(all.map((listed) => withInherited(listed, all)));
}
