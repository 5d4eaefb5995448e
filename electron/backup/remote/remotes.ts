// Lists, validates and creates the remotes in rclone's configuration, which only rclone reads and writes.
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { REMOTE_PREFIX, type RemoteProvider } from '../../../shared/remotes.ts';
import { RcloneError, runRclone } from './rclone.ts';

/** rclone reads an empty name, or one with a comma, as a connection string, which contains options. */
const LOCATION = /^rclone:([\p{L}\p{N}_.+@ -]+):(\P{Cc}*)$/u;

/** Limits rclone to the files that it has created, on any computer. */
const PROVIDER_PARAMETERS: Partial<Record<RemoteProvider, string[]>> = { drive: ['scope=drive.file'] };

async function runConfigCommand(...args: Parameters<typeof runRclone>): Promise<string> {
  try {
    return await runRclone(...args);
  } catch (error) {
    if (!(error instanceof RcloneError)) throw error;
    throw new SlotkeeperError('rclone-failed', msg('rclone failed: {reason}', { reason: error.message }));
  }
}

export async function listRemotes(signal?: AbortSignal): Promise<string[]> {
  const output = await runConfigCommand(['listremotes'], { signal });
  return output.split(/\r?\n/).flatMap((line) => (line.endsWith(':') ? line.slice(0, -1) : []));
}

/** Converts `rclone:REMOTE:PATH` to rclone's `REMOTE:PATH`. Throws unless rclone has that remote. */
export async function resolveRemote(location: string, signal?: AbortSignal): Promise<string> {
  const [, name, path = ''] = LOCATION.exec(location) ?? [];
  if (!name || path.split(/[/\\]/).includes('..')) {
    const text = msg(
      '“{location}” is no valid remote. Write rclone:REMOTE:PATH, such as rclone:dropbox:Slotkeeper, without “..” in PATH.',
      { location },
    );
    throw new SlotkeeperError('invalid-remote', text);
  }
  const names = await listRemotes(signal);
  if (names.includes(name)) return `${name}:${path.replace(/(?<=.)\/+$/, '')}`;
  const text =
    names.length > 0
      ? msg('rclone has no remote “{name}”. It has {names}.', { name, names })
      : msg('rclone has no remote yet. Create one in the app under Backup, or with “rclone config”.');
  throw new SlotkeeperError('invalid-remote', text);
}

export const formatRemoteLocation = (remote: string): string => REMOTE_PREFIX + remote;

/** rclone opens the provider's sign-in page in the browser, and stores the token. Returns the new remote's name. */
export async function createRemote(provider: RemoteProvider, signal?: AbortSignal): Promise<string> {
  const existingNames = await listRemotes(signal);
  // rclone would replace a remote of the same name.
  let name: string = provider;
  for (let suffix = 2; existingNames.includes(name); suffix++) name = `${provider}-${suffix}`;
  try {
    const operands = [name, provider, ...(PROVIDER_PARAMETERS[provider] ?? [])];
    await runConfigCommand(['config', 'create'], { operands, discardsOutput: true, signal });
    return name;
  } catch (error) {
    // rclone stores the remote before the sign-in.
    await runConfigCommand(['config', 'delete'], { operands: [name] });
    throw error;
  }
}
