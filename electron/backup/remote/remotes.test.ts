import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { createTempDirectory } from '../../../testing/directories.ts';
import { createRemote, listRemotes, resolveRemote } from './remotes.ts';
import { hasRclone } from './testing/webdav.ts';

afterEach(() => void vi.unstubAllEnvs());

test.each([
  'rclone:',
  'rclone:cloud',
  'rclone::local:/saves',
  'rclone:cloud,url=x:saves',
  'rclone:cloud:a/../b',
  'rclone:cloud:a\nb',
])('%j is refused', async (location) => {
  await expect(resolveRemote(location)).rejects.toThrow('is no valid remote');
});

test.skipIf(!hasRclone)('a remote must be in the configuration of rclone', async () => {
  const configFile = join(createTempDirectory(), 'rclone.conf');
  vi.stubEnv('RCLONE_CONFIG', configFile);
  await expect(resolveRemote('rclone:cloud:saves')).rejects.toThrow('rclone has no remote yet');
  writeFileSync(configFile, '[my cloud]\ntype = memory\n');
  await expect(resolveRemote('rclone:--version:saves')).rejects.toThrow('It has my cloud.');
  expect(await resolveRemote('rclone:my cloud:saves/')).toBe('my cloud:saves');
});

test.skipIf(process.platform !== 'linux')(
  'rclone is found where the error says to put it, and creates remotes',
  async () => {
    const home = createTempDirectory();
    vi.stubEnv('HOME', home);
    vi.stubEnv('PATH', createTempDirectory());
    await expect(listRemotes()).rejects.toThrow(`into ${home}/Applications.`);

    mkdirSync(join(home, 'Applications'));
    const script = `#!/bin/sh
[ "$1" != listremotes ] || { echo dropbox:; exit; }
echo "$*" >> "$HOME/calls"
echo 'token = secret'
case "$*" in *create*drive*) echo '2027/01/01 10:00:00 access denied' >&2; exit 1;; esac
`;
    writeFileSync(join(home, 'Applications', 'rclone'), script, { mode: 0o755 });
    expect(await createRemote('dropbox')).toBe('dropbox-2');
    await expect(createRemote('drive')).rejects.toMatchObject({ code: 'rclone-failed' });
    expect(
      readFileSync(join(home, 'calls'), 'utf8')
        .replace(/ --\S+/g, '')
        .trim()
        .split('\n'),
    ).toEqual([
      'config create -- dropbox-2 dropbox',
      'config create -- drive drive scope=drive.file',
      'config delete -- drive',
    ]);
  },
);
