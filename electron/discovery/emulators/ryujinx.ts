// Ryujinx numbers its saves in the order of their creation, so only the file ExtraData0 in each names its title.
// The subdirectory `0` is the committed save, from which the working copy in `1` is made when the game starts.
import { join } from 'node:path';
import { z } from 'zod';
import type { Emulator, SaveLocation, SearchContext } from './emulator.ts';

const ATTRIBUTE_SIZE = 0x21;
const metadataSchema = z.object({ title: z.string().nullish() });
/** By the type of save. Those of the system, of delivered content and of caches are no saves of a player. */
const ROLES = new Map([
  [1, 'account'],
  [3, 'device'],
]);

function createSaves({ directories }: SearchContext, directory: string, dataDirectory?: string): SaveLocation {
  function identify(name: string) {
    const root = join(directory, name);
    const attribute = directories.readRange(join(root, 'ExtraData0'), 0, ATTRIBUTE_SIZE);
    if (attribute?.length !== ATTRIBUTE_SIZE || attribute.readBigUInt64LE(0) === 0n) return undefined;
    const role = ROLES.get(attribute.readUInt8(0x20));
    if (!role) return [];
    const titleId = attribute.readBigUInt64LE(0).toString(16).padStart(16, '0');
    const readName = () =>
      dataDirectory &&
      directories.read(
        join(dataDirectory, 'games', titleId, 'gui/metadata.json'),
        (text) => metadataSchema.parse(JSON.parse(text)).title ?? undefined,
      );
    const userId = attribute.toString('hex', 8, 24);
    return [
      { titleId, role: `${role}-${userId}`, path: join(root, '0'), selection: { root, include: ['0'] }, readName },
    ];
  }
  return { role: 'saves', directory, namespace: 'switch', system: 'Switch', isDedicated: true, identify };
}

export const ryujinx: Emulator = {
  id: 'ryujinx',
  name: 'Ryujinx',
  flatpakIds: ['org.ryujinx.Ryujinx', 'io.github.ryubing.Ryujinx'],
  dataDirectories: ['config/Ryujinx', 'home/.config/Ryujinx'],
  portableDirectories: ['', 'portable', 'publish/portable'],
  markers: ['bis/user/save'],

  listLocations: (dataDirectory, context) => [
    createSaves(context, join(dataDirectory, 'bis/user/save'), dataDirectory),
  ],

  recognize(directory, context) {
    const names = context.directories.names(directory).filter((name) => /^[\da-f]{16}$/.test(name));
    const hasSave = names.some((name) => context.directories.stat(join(directory, name, 'ExtraData0')));
    return hasSave ? [createSaves(context, directory)] : [];
  },
};
