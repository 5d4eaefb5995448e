// A file that belongs to a slot and lies outside its layout is an object named `/` and its path.
import type { SlotId } from '../../shared/model.ts';
import type { ListedFile } from './listing.ts';
import type { Layout } from './layout.ts';
import { slotRoot } from './paths.ts';
import { pathLike } from './slot-names.ts';

/**
 * `member` is the file or folder that was joined, and so the name that a copy changes. Where that is not the one that
 * would be a slot by itself, the slash before it is doubled: `/thumbs//1.png`, `//saves/1.dat`.
 */
function objectAt(path: string, member: string): string {
  const start = member.lastIndexOf('/') + 1;
  return member === slotRoot(path) ? `/${path}` : `/${path.slice(0, start)}/${path.slice(start)}`;
}

export function attachFile(file: ListedFile, member = slotRoot(file.path)): [string, ListedFile] {
  return [objectAt(file.path, member), file];
}

export const attachedPath = (object: string) => (object[0] === '/' ? object.replace('//', '/').slice(1) : undefined);

/** The path of the file or folder that an attached object was joined by. */
export function getMemberName(object: string): string | undefined {
  const path = attachedPath(object);
  const marked = /^.*?\/\/[^/]+/.exec(object)?.[0];
  return path && (marked ? attachedPath(marked) : slotRoot(path));
}

function renamed(object: string, from: SlotId, to: SlotId): string | undefined {
  const [path, member] = [attachedPath(object), getMemberName(object)];
  if (!path || !member) return undefined;
  const moved = pathLike(member, from, to);
  return objectAt(moved + path.slice(member.length), moved);
}

/** The layout, able to place and to copy attached files. */
export function withAttached(layout: Layout): Layout {
  return {
    ...layout,
    pathOf: (folder, id, object) => attachedPath(object) ?? layout.pathOf(folder, id, object),
    rename: (object, from, to) =>
      layout.rename?.(object, from, to) ?? renamed(object, from, to) ?? layout.objectOf?.(to),
  };
}
