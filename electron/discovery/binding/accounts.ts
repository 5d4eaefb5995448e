// Store account ids in the paths of save directories.

const ACCOUNT_ID = /[\da-f]{16,}|\d{5,}/gi;
/** Added to a 32-bit account number, it gives the 64-bit Steam id of an individual account. */
const STEAM_ID_BASE = 76561197960265728n;

export function isSteamId(name: string): boolean {
  return /^7656119\d{10}$/.test(name);
}

/** Games use both forms of a Steam id, so the 64-bit form is converted to the account number. */
export function listAccountIds(names: readonly string[]): string[] {
  const ids = names.flatMap((name) => name.match(ACCOUNT_ID) ?? []);
  return ids.map((id) => (isSteamId(id) ? String(BigInt(id) - STEAM_ID_BASE) : id.toLowerCase()));
}

/** False where either path names no account. */
export function haveDifferentAccounts(a: readonly string[], b: readonly string[]): boolean {
  const [idsInA, idsInB] = [listAccountIds(a), listAccountIds(b)];
  const isSubset = (ids: string[], all: string[]) => ids.every((id) => all.includes(id));
  return !isSubset(idsInA, idsInB) && !isSubset(idsInB, idsInA);
}
