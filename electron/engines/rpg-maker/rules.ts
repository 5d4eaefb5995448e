// Where the ids are in an RPG Maker save. Pointers are spelt as in MV, and each edition says what they are in its own.
import { msg, type Text } from '../../../shared/messages/text.ts';
import { BOOLEAN, createLeaf } from '../../../shared/values/leaf.ts';
import type { Branch, Leaf, Path } from '../../../shared/values/node.ts';
import type { Label, Rule } from '../names.ts';
import { KINDS, type Kind, type Lists } from './database.ts';

export interface Edition {
  patternOf(pointer: string): Path;
  /** The number 0, in the type that the game counts in. */
  zero: Leaf;
  /** An equipped or last used item holds an id beside the list that it is from. */
  kindOf(item: Branch): Kind | undefined;
  /** The values that are ids, besides those of every edition. */
  ids: [pointer: string, kind: Kind][];
}

const LABELS: [pointer: string, text: Text, ...synonyms: string[]][] = [
  ['/party', msg('Party')],
  ['/party/_gold', msg('Gold'), 'money', '金钱', '金幣', '金錢', '货币'],
  ['/party/_steps', msg('Steps')],
  ['/party/_actors', msg('Members')],
  ['/party/_items', KINDS.items.title, '道具', '背包'],
  ['/party/_weapons', KINDS.weapons.title],
  ['/party/_armors', KINDS.armors.title, '防具'],
  ['/switches', KINDS.switches.title],
  ['/variables', KINDS.variables.title],
  ['/actors', KINDS.actors.title],
  ['/actors/_data/*/_name', msg('Name', { context: 'character' })],
  ['/actors/_data/*/_hp', msg('HP'), '血量', '体力'],
  ['/actors/_data/*/_mp', msg('MP'), '魔力'],
  ['/actors/_data/*/_level', msg('Level')],
  ['/actors/_data/*/_exp', msg('Experience')],
  ['/actors/_data/*/_equips', msg('Equipment')],
  ['/actors/_data/*/_skills', KINDS.skills.title],
];

export function createLabels({ patternOf }: Edition): Label[] {
  return LABELS.map(([pointer, text, ...synonyms]) => {
    return { pattern: patternOf(pointer), text, synonyms };
  });
}

export function createRules({ patternOf, zero, kindOf, ids }: Edition, lists: Lists): Rule[] {
  const rule = (pointer: string, by: Rule['by'], kind: Kind, more?: Partial<Rule>): Rule[] =>
    lists[kind] ? [{ pattern: patternOf(pointer), by, listFor: () => lists[kind], ...more }] : [];
  return [
    ...(['items', 'weapons', 'armors'] as const).flatMap((kind) =>
      rule(`/party/_${kind}/*`, 'key', kind, { unset: zero, counts: true }),
    ),
    ...rule('/switches/_data/*', 'key', 'switches', { unset: createLeaf(BOOLEAN, 'false') }),
    ...rule('/variables/_data/*', 'key', 'variables', { unset: zero }),
    ...rule('/actors/_data/*', 'key', 'actors'),
    ...ids.flatMap(([pointer, kind]) => rule(pointer, 'value', kind)),
    ...['/party/_menuActorId', '/party/_targetActorId'].flatMap((pointer) => rule(pointer, 'value', 'actors')),
    ...rule('/actors/_data/*/_skills/*', 'value', 'skills'),
    ...['/actors/_data/*/_equips/*/_itemId', '/party/_lastItem/_itemId'].map((pointer): Rule => ({
      pattern: patternOf(pointer),
      by: 'value',
      listFor: (item) => lists[kindOf(item) as Kind],
    })),
  ];
}
