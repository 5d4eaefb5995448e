import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { Catalog } from '../games/catalog/catalog.ts';
import { createDirectoryWith } from '../games/linked-game/testing/games.ts';
import { findPosixMount, parseNetworkMounts } from './network-mounts.ts';
import { RuntimeThread } from './thread.ts';

const POLL_OPTIONS = { timeout: 60_000, interval: 20 };

test('the mount table gives the network mounts that are not hidden by a local one', () => {
  const table = [
    '/dev/sda1 / ext4 rw 0 0',
    '//nas/games /mnt/my\\040nas cifs rw 0 0',
    'systemd-1 /mnt/usb autofs rw 0 0',
    '/dev/sdb1 /mnt/usb fuseblk rw 0 0',
    'me@pc: /home/me/pc fuse.sshfs rw 0 0',
  ];
  expect([...parseNetworkMounts(table.join('\n'))]).toEqual(['/mnt/my nas', '/home/me/pc']);
});

test('a mount is found through relative and absolute links, and a link cycle ends', () => {
  const root = createTempDirectory();
  const mount = join(root, 'nas');
  mkdirSync(join(root, 'home'));
  symlinkSync('../absolute/saves', join(root, 'home/relative'));
  symlinkSync(mount, join(root, 'absolute'));
  symlinkSync('cycle', join(root, 'cycle'));
  const paths = ['nas/a', 'home/relative/a', 'nas2/a', 'cycle/a'].map((path) => join(root, path));
  const mounts = paths.map((path) => findPosixMount(path, (candidate) => candidate === mount));
  expect(mounts).toEqual([mount, mount, undefined, undefined]);
});

/** Bundles the real threads. In them, `share` is an NFS mount, and each call on it blocks while `hangFile` exists. */
async function buildThreads(share, hangFile) {
  const outdir = createTempDirectory();
  writeFileSync(join(outdir, 'package.json'), '{"type":"module"}');
  symlinkSync(join(import.meta.dirname, '../../node_modules'), join(outdir, 'node_modules'));
  const js = `{
    const fs = (await import('node:fs')).default;
    const [share, hangFile] = ${JSON.stringify([share, hangFile])};
    for (const [name, original] of Object.entries(fs).filter(([name]) => name.endsWith('Sync') && name !== 'existsSync')) {
      fs[name] = Object.assign((path, ...rest) => {
        if (path === '/proc/self/mounts') return 'nas:/games ' + share + ' nfs4 rw 0 0';
        while (String(path).startsWith(share) && fs.existsSync(hangFile)) {
          fs.writeFileSync(hangFile + '.entered', '');
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
        }
        return original(path, ...rest);
      }, original);
    }
    (await import('node:module')).syncBuiltinESMExports();
  }`;
  const entryPoints = ['worker.ts', 'task-worker.ts'].map((name) => join(import.meta.dirname, name));
  await build({
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    entryPoints,
    outdir,
    banner: { js },
  });
  return pathToFileURL(join(outdir, 'worker.js'));
}

test.runIf(process.platform === 'linux')(
  'a share that hangs at the start or within a listing delays only its own game',
  { timeout: 120_000 },
  async () => {
    const catalog = new Catalog(createTempDirectory());
    const [share, local] = [1, 2].map(() => createDirectoryWith({ 'save.json': '[1]' }));
    await catalog.add({ kind: 'linked', name: 'Shared', folder: share });
    await catalog.add({ kind: 'linked', name: 'Local', folder: local });
    const hangFile = join(createTempDirectory(), 'hang');
    writeFileSync(hangFile, '');
    const versions = [];
    const thread = new RuntimeThread(await buildThreads(share, hangFile), catalog.home, new Map(), (event) => {
      for (const { version } of event.findings ?? []) versions.push(`${event.name} ${version}`);
    });
    onTestFinished(async () => {
      rmSync(hangFile, { force: true });
      expect(await thread.close()).toBe(true);
    });
    const waitForVersion = (expected) => expect.poll(() => versions, POLL_OPTIONS).toContain(expected);

    for (const version of [1, 2]) {
      await expect.poll(() => existsSync(`${hangFile}.entered`), POLL_OPTIONS).toBe(true);
      if (version > 1) writeFileSync(join(local, 'save.json'), `[${version}]`);
      await waitForVersion(`Local ${version}`);
      expect(versions).not.toContain(`Shared ${version}`);
      rmSync(hangFile);
      await waitForVersion(`Shared ${version}`);
      rmSync(`${hangFile}.entered`);
      writeFileSync(hangFile, '');
      writeFileSync(join(share, 'save.json'), `[${version + 1}]`);
    }
    expect(thread.state).toMatchObject({ games: 2, troubles: {} });
  },
);
