// A backup's registry keys, which Ludusavi stores as `registry.reg` or, in earlier releases, as `registry.yaml`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FAILSAFE_SCHEMA } from 'js-yaml';
import { z } from 'zod';
import { withLocation, hasCode } from '../../../shared/errors.ts';
import { joinSourcePath, type NewSource, type Source } from '../../../shared/sources.ts';
import { createRegistryEntry, describeRegistrySource, REGISTRY_KIND } from '../../containers/registry.ts';
import { sha256 } from '../../filesystem/slot-file.ts';
import { encodeDword, encodeString, getKeySuffix, normalizeKeyPath } from '../../formats/registry/model.ts';
import type { RegistryData, RegistryKey } from '../../formats/registry/model.ts';
import { readRegKeys } from '../../formats/registry/reg-file.ts';
import { appendSources } from '../../games/catalog/merge-entry.ts';
import type { PastFile } from '../../games/linked-game/timeline/past-states.ts';
import type { BackupReader } from './backup-reader.ts';
import type { Backup } from './mapping.ts';
import { optionalMap, parseYaml } from './yaml-file.ts';

/** Each at the index that is its type in the registry. */
const VALUE_KINDS = [
  'none',
  'sz',
  'expandSz',
  'binary',
  'dword',
  'dwordBigEndian',
  'link',
  'multiSz',
  'resourceList',
  'fullResourceDescriptor',
  'resourceRequirementsList',
  'qword',
] as const;

function encodeQword(number: bigint): Buffer {
  const data = Buffer.alloc(8);
  data.writeBigUInt64LE(number);
  return data;
}

const digits = z.string().regex(/^\d+$/);
const bytesSchema = z.array(digits.transform(Number)).transform((bytes) => Buffer.from(bytes));
const toData = (kind: (typeof VALUE_KINDS)[number], data: Buffer): RegistryData => ({
  type: VALUE_KINDS.indexOf(kind),
  data,
});
const valueSchema = z.union([
  z.object({ sz: z.string() }).transform(({ sz }) => toData('sz', encodeString(sz))),
  z.object({ expandSz: z.string() }).transform(({ expandSz }) => toData('expandSz', encodeString(expandSz))),
  z
    .object({ multiSz: z.string() })
    .transform(({ multiSz }) => toData('multiSz', encodeString(multiSz && `${multiSz.replaceAll('\n', '\0')}\0`))),
  z.object({ dword: digits }).transform(({ dword }) => toData('dword', encodeDword(Number(dword)))),
  z.object({ qword: digits }).transform(({ qword }) => toData('qword', encodeQword(BigInt(qword)))),
  z.object({ binary: bytesSchema }).transform(({ binary }) => toData('binary', binary)),
  z
    .object({ raw: z.object({ kind: z.enum(VALUE_KINDS), data: bytesSchema }) })
    .transform(({ raw }) => toData(raw.kind, raw.data)),
]);

/** Every scalar is read as text, so that no digit of a 64-bit number is lost. */
function parseRegistryYaml(bytes: Buffer): RegistryKey[] {
  const hives = parseYaml(bytes.toString(), optionalMap(optionalMap(optionalMap(valueSchema))), FAILSAFE_SCHEMA);
  return Object.entries(hives).flatMap(([hive, keys]) =>
    Object.entries(keys).map(([path, values]) => ({
      path: normalizeKeyPath(`${hive}\\${path}`),
      values: Object.entries(values).map(([name, data]) => ({ name, ...data })),
    })),
  );
}

export async function readRegistryKeys({ registry }: Backup, reader: BackupReader): Promise<RegistryKey[]> {
  if (!registry) return [];
  const { container } = registry;
  let member = 'registry.reg';
  const readMember = async (hash?: string) =>
    readFileSync((await reader.readFile({ originalPath: member, container, member, hash })).copyPath);
  try {
    const bytes = await readMember(registry.hash).catch((error: unknown) => {
      if (!hasCode(error, 'ENOENT')) throw error;
    });
    if (bytes) return readRegKeys(bytes);
    member = 'registry.yaml';
    // Its hash may be of Ludusavi's own serialization, and not of the file.
    return parseRegistryYaml(await readMember());
  } catch (error) {
    throw withLocation(join(container, member), error);
  }
}

const getSelector = ({ container }: NewSource) => (container?.kind === REGISTRY_KIND ? container.selector : undefined);

/** Adds sources until each of `keys` has one: one of `candidates`, or else one for its topmost key. */
export function addRegistrySources(sources: Source[], keys: RegistryKey[], candidates: NewSource[]): Source[] {
  let result = sources;
  for (const path of [...new Set(keys.map((key) => key.path))].sort((a, b) => a.length - b.length)) {
    const containsKey = (source: NewSource) => getKeySuffix(getSelector(source) ?? '\0', path) !== undefined;
    if (!result.some(containsKey))
      result = appendSources(result, [candidates.find(containsKey) ?? describeRegistrySource(path)]);
  }
  return result;
}

/** The files that a snapshot would have made of `keys`. */
export function listRegistryFiles(sources: Source[], keys: RegistryKey[], time: number, reader: BackupReader) {
  return sources.flatMap((source): PastFile | [] => {
    const selector = getSelector(source);
    const entry = selector && createRegistryEntry(selector, keys);
    if (!entry) return [];
    const { name, bytes } = entry;
    const content = { size: bytes.length, digest: sha256(bytes), copyPath: reader.createCopy(bytes) };
    return { ...content, path: joinSourcePath(source, name), modified: time, mode: 0o644 };
  });
}
