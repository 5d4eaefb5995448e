import { readFileSync, statSync } from 'node:fs';
import { CORE_SCHEMA, load } from 'js-yaml';
import { z } from 'zod';
import { withLocation, SlotkeeperError } from '../../../shared/errors.ts';
import { tooLarge } from '../../../shared/limits.ts';
import { msg } from '../../../shared/messages/text.ts';

const MAX_YAML_BYTES = 128 * 1024 * 1024;

/** Ludusavi reads any scalar where it expects a string, such as the unquoted title 1942. */
export const scalarText = z.union([z.string(), z.number(), z.boolean()]).transform(String);

/** Treats a member that is absent or null as empty. */
export const optionalList = <Item extends z.ZodType>(item: Item) => z.preprocess((value) => value ?? [], z.array(item));
export const optionalMap = <Value extends z.ZodType>(value: Value) =>
  z.preprocess((map) => map ?? {}, z.record(z.string(), value));

function createInvalidError(reason: string, cause?: unknown): SlotkeeperError {
  const text = msg("This is not in Ludusavi's format: {reason}.", { reason });
  return new SlotkeeperError('damaged', text, { cause });
}

export function parseYaml<Value>(text: string, schema: z.ZodType<Value>, yamlSchema = CORE_SCHEMA): Value {
  let document: unknown;
  try {
    document = load(text, { schema: yamlSchema });
  } catch (cause) {
    throw createInvalidError((cause as Error).message.split('\n')[0] as string, cause);
  }
  const { success, data, error } = schema.safeParse(document);
  if (success) return data;
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  throw createInvalidError(`/${path.join('/')}: ${message}`);
}

/** An error names the file, and the line or the member. */
export function readYamlFile<Value>(path: string, schema: z.ZodType<Value>): Value {
  try {
    if (statSync(path).size > MAX_YAML_BYTES) throw tooLarge(MAX_YAML_BYTES);
    return parseYaml(readFileSync(path, 'utf8'), schema);
  } catch (error) {
    throw withLocation(path, error);
  }
}
