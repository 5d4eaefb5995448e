// XP to VX Ace name their ids in `Data/`, and save MV's objects under Ruby's spelling.
import { dirname, extname, join } from 'node:path';
import { createLeaf } from '../../../shared/values/leaf.ts';
import { getChild, type Branch, type Node, type Path } from '../../../shared/values/node.ts';
import { toPath } from '../../../shared/values/pointer.ts';
import { listChildren } from '../../formats/branch.ts';
import { openDocument } from '../../formats/index.ts';
import { TYPE } from '../../formats/marshal/values.ts';
import type { EngineNames } from '../engine.ts';
import { listItems } from '../index-file.ts';
import { readLists, type Kind } from '../rpg-maker/database.ts';
import { createLabels, createRules, type Edition } from '../rpg-maker/rules.ts';

/** Where each `Game_…` object is: one document after another in XP and VX, and in a hash in VX Ace. */
function partsIn(node: Node, path: Path = []): [string, Path][] {
  if (node.kind === 'leaf' || path.length > 2) return [];
  if (node.kind === 'object') return [[node.typeName.toLowerCase(), path]];
  const isOuter = path.length === 0 || (path.length === 1 && node.kind === 'map');
  return isOuter && node.size < 1000
    ? listChildren(node).flatMap(([key, child]) => partsIn(child, [...path, key]))
    : [];
}

const inRuby = (key: string) => key.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`).replace(/^_/, '@');

function editionOf(save: Node, extension: string): Edition {
  const parts = new Map(partsIn(save));
  const armors = [1, 2, 3, 4].map((slot): [string, Kind] => [`/actors/_data/*/_armor${slot}Id`, 'armors']);
  return {
    patternOf(pointer) {
      const [part, ...inside] = toPath(pointer);
      return ['*', ...(parts.get(`game_${part}`) ?? [`Game_${part}`]), ...inside.map(inRuby)];
    },
    zero: createLeaf(TYPE.integer, '0'),
    kindOf(item) {
      const kind = getChild(item, '@class');
      const name = kind?.kind === 'leaf' && kind.bytes ? Buffer.from(kind.bytes).toString() : '';
      return `${name.replace('RPG::', '').toLowerCase()}s` as Kind;
    },
    // XP's party holds the actors themselves, where later ones hold their ids.
    ids: [
      ['/actors/_data/*/_weaponId', 'weapons'],
      ...armors,
      ...(extension === '.rxdata' ? [] : [['/party/_actors/*', 'actors'] as [string, Kind]]),
    ],
  };
}

function namesIn(bytes: Uint8Array, kind: Kind): string[] {
  const { root } = openDocument(kind, bytes);
  const isSystem = kind === 'switches' || kind === 'variables';
  const list = isSystem ? getChild(root, `@${kind}`) : root;
  if (list?.kind !== 'list') throw new TypeError('not a list');
  return listItems(list).map((item) => {
    const name = isSystem ? item : getChild(item, '@name');
    return name?.kind === 'leaf' && name.type.input === 'text' ? name.text : '';
  });
}

export async function marshalNames(saves: string, slot: Branch): Promise<EngineNames> {
  const extension = extname(slot.keyAt(0)).toLowerCase();
  // Scripts move the saves into a folder of their own.
  const placesOf = (file: string) => [saves, dirname(saves)].map((game) => join(game, 'Data', file + extension));
  const { lists, problem } = await readLists({ placesOf, namesIn });
  const edition = editionOf(slot.at(0), extension);
  return { rules: createRules(edition, lists), labels: createLabels(edition), problem };
}
