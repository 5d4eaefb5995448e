// The settings that launchers and Windows itself store in the registry.
import { exportKeys } from '../containers/windows-registry.ts';
import { REG_EXPAND_SZ, REG_SZ, type RegistryValue } from '../formats/registry/model.ts';

/** The text values of a key and then of each key below it, by their names in lower case. */
export type RegistryKeys = Map<string, string>[];

function readText({ type, data }: RegistryValue): string {
  const text = data.toString('utf16le').replaceAll('\0', '');
  return type === REG_SZ ? text : text.replace(/%([^%]+)%/g, (whole, name: string) => process.env[name] ?? whole);
}

/** Empty where the key does not exist or cannot be read. */
export async function readRegistry(keyPath: string): Promise<RegistryKeys> {
  const keys = (await exportKeys(keyPath).catch(() => undefined)) ?? [];
  return keys.map(({ values }) => {
    const texts = values.filter(({ name, type }) => name && (type === REG_SZ || type === REG_EXPAND_SZ));
    return new Map(texts.map((value) => [value.name.toLowerCase(), readText(value)]));
  });
}
