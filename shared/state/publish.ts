import { hasCode } from '../errors.ts';
import { msg } from '../messages/text.ts';
import { areEqual } from '../values/equal.ts';
import { toNode } from '../values/plain.ts';
import { checkDefinitions } from './check.ts';
import { DEFINITIONS_FORMAT, REPLACED_STATE, STATE, type Definitions } from './definitions.ts';
import { isNewer } from './shape.ts';
import { SlotkeeperError } from '../errors.ts';

export interface ConfigStore {
  loadConfig(name: string): Promise<unknown>;
  saveConfig(name: string, value: unknown): Promise<unknown>;
}

/** The config that lists the definitions which the app has held, by digest, newest last. */
const EARLIER_STATE = 'earlier state';
const MOST_EARLIER = 500;

/** Two lanes of FNV-1a. It only has to tell revisions of one game's definitions apart. */
function digestOf(definitions: Definitions): string {
  const text = JSON.stringify(checkDefinitions(definitions));
  let [a, b] = [0x811c9dc5, text.length];
  for (let at = 0; at < text.length; at++) {
    a = Math.imul(a ^ text.charCodeAt(at), 0x01000193);
    b = Math.imul(b ^ a, 0x5bd1e995) ^ (b >>> 15);
  }
  return `${(a >>> 0).toString(36)}-${(b >>> 0).toString(36)}`;
}

async function earlierDigests(store: ConfigStore): Promise<string[]> {
  return ((await store.loadConfig(EARLIER_STATE)) as { digests?: string[] } | undefined)?.digests ?? [];
}

/** Notes definitions that the app is about to change. A game may hold them still, read from the store or a file. */
export async function noteEarlier(store: ConfigStore, definitions: Definitions): Promise<void> {
  const digests = [...new Set(await earlierDigests(store)).add(digestOf(definitions))].slice(-MOST_EARLIER);
  await store.saveConfig(EARLIER_STATE, { format: 1, digests });
}

/** Writes a game's own definitions where the app finds them. Those that it got from the app stay the app's to edit. */
export async function publishDefinitions(store: ConfigStore, definitions: Definitions): Promise<void> {
  const stored = await store.loadConfig(STATE).catch((error: unknown) => {
    if (!hasCode(error, 'damaged')) throw error;
  });
  if (isNewer(stored, DEFINITIONS_FORMAT))
    throw new SlotkeeperError(
      'too-new',
      msg("The store's state definitions come from a newer Slotkeeper, and were left untouched. Update to read them."),
    );
  const published = (data: unknown) => ({ ...(data as object), published: true });
  if (areEqual(toNode(published(stored)), toNode(published(definitions)))) return;
  // These were read from a store, and the game that declares them may have published newer ones since.
  if (stored && definitions.published) return;
  if (stored && !(stored as Definitions).published) {
    if ((await earlierDigests(store)).includes(digestOf(definitions))) return;
    await store.saveConfig(REPLACED_STATE, stored);
  }
  await store.saveConfig(STATE, published(definitions));
}
