import { CORE_SCHEMA, dump, load, YAMLException } from 'js-yaml';
import { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { toPointer } from '../../shared/values/pointer.ts';
import { profileSchema, type Profile } from './schema.ts';

export const MAX_PROFILE_BYTES = 64 * 1024;

function createProfileError(file: string, position: string, reason: string): SlotkeeperError {
  return new SlotkeeperError(
    'invalid-profile',
    msg('{file} is not a valid profile ({position}): {reason}', {
      file,
      position,
      reason,
    }),
  );
}

/** YAML may be UTF-16, which Windows' editors mark with a BOM. */
function decodeYaml(file: string, bytes: Uint8Array): string {
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new SlotkeeperError('invalid-profile', msg('{file} is not UTF-8 text. Save it as UTF-8.', { file }));
  }
}

function parseYaml(file: string, source: string): unknown {
  try {
    return load(source, { schema: CORE_SCHEMA });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const { line = 0, column = 0 } = error.mark ?? {};
    throw createProfileError(file, `${line + 1}:${column + 1}`, error.reason);
  }
}

/** Throws `invalid-profile` with the position and the cause. `file` is only for messages. */
export function parseProfile(file: string, bytes: Uint8Array): Profile {
  if (bytes.length > MAX_PROFILE_BYTES) {
    throw new SlotkeeperError(
      'invalid-profile',
      msg('{file} is larger than the limit of 64 KB for a profile.', { file }),
    );
  }
  const document = parseYaml(file, decodeYaml(file, bytes));
  const { data, error } = profileSchema.safeParse(document);
  if (data) return data;
  if (!Object.hasOwn(document ?? {}, 'format')) {
    throw new SlotkeeperError(
      'invalid-profile',
      msg('{file} is not a profile: it lacks the line “format: 1”.', { file }),
    );
  }
  const [issue] = error.issues;
  throw createProfileError(file, toPointer(issue?.path.map(String) ?? []) || '/', issue?.message ?? '');
}

export function serializeProfile(profile: Profile): string {
  return dump(profile, { schema: CORE_SCHEMA, skipInvalid: true, noRefs: true, lineWidth: 120 });
}
