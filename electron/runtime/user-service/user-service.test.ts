import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createTempDirectory } from '../../../testing/directories.ts';
import { readSettings as readBackupSettings } from '../../backup/settings.ts';
import { readSettings, updateSettings } from '../../discovery/settings.ts';
import { mockSystemctl } from './testing/systemctl.ts';
import { formatCommandLine } from './unit-file.ts';
import { getServiceState, installService, uninstallService, updateService } from './user-service.ts';

const hasSystemdAnalyze = spawnSync('systemd-analyze', ['--version']).status === 0;

afterEach(() => void vi.unstubAllEnvs());

function setUp(homeName = 'home') {
  const systemctl = mockSystemctl(createTempDirectory());
  for (const [name, value] of Object.entries({ ...systemctl.env, HOME: createTempDirectory() }))
    vi.stubEnv(name, value);
  const home = join(createTempDirectory(), homeName);
  mkdirSync(home);
  function createAppImage(content, version = '1.0.0') {
    const file = join(createTempDirectory(), 'Slotkeeper.AppImage');
    writeFileSync(file, content);
    return { command: [file, '--cli', '--'], isAppImage: true, version };
  }
  return { systemctl, home, createAppImage, copy: join(home, 'service/Slotkeeper.AppImage') };
}

describe.skipIf(process.platform !== 'linux')('the user service', () => {
  test('survives a moved AppImage, follows an update, and is removed whole', async () => {
    const { systemctl, home, createAppImage, copy } = setUp();
    const program = createAppImage('first');
    await updateService(home, program);
    expect([await getServiceState(home), systemctl.takeCalls()]).toEqual(['off', []]);
    await installService(home, program);
    expect(systemctl.takeCalls()).toEqual(['daemon-reload', 'daemon-reload', 'enable', 'restart']);
    expect(readFileSync(systemctl.unitFile, 'utf8')).toContain(`ExecStart="${copy}" "--cli" "--" "watch" "--notify"\n`);

    const movedFile = join(createTempDirectory(), 'renamed');
    renameSync(program.command[0], movedFile);
    await updateService(home, { ...program, command: [movedFile, '--cli', '--'] });
    expect([readFileSync(copy, 'utf8'), systemctl.takeCalls()]).toEqual(['first', []]);
    for (const [content, version] of [
      ['other', '1.1.0'],
      ['rebuilt', '1.1.0'],
    ]) {
      await updateService(home, createAppImage(content, version));
      expect([readFileSync(copy, 'utf8'), systemctl.takeCalls()]).toEqual([content, ['daemon-reload', 'try-restart']]);
    }

    expect(await uninstallService(home)).toBe(true);
    expect(systemctl.takeCalls()).toEqual(['disable --now', 'daemon-reload']);
    expect([existsSync(systemctl.unitFile), existsSync(copy), await uninstallService(home)]).toEqual([
      false,
      false,
      false,
    ]);
  });

  test('turns off the questions at the first installation only', async () => {
    const { home, createAppImage } = setUp();
    await installService(home, createAppImage('app'));
    expect([readSettings(home).newGames, readBackupSettings(home).apply]).toEqual(['protect', true]);
    updateSettings(home, () => ({ newGames: 'offer' }));
    await installService(home, createAppImage('app'));
    expect(readSettings(home).newGames).toBe('offer');
  });

  test("stores neither a password nor an AppImage's mount point", async () => {
    const { systemctl, home, createAppImage } = setUp();
    vi.stubEnv('SLOTKEEPER_PASSWORD', 'hunter2');
    vi.stubEnv('APPDIR', '/tmp/.mount_Slot');
    vi.stubEnv('PATH', `/tmp/.mount_Slot/usr/sbin:${systemctl.env.PATH}`);
    await installService(home, createAppImage('app'));
    const unit = readFileSync(systemctl.unitFile, 'utf8');
    expect(unit).toContain(`"PATH=${systemctl.env.XDG_CONFIG_HOME}:`);
    expect(unit).not.toMatch(/hunter2|mount_/);
  });

  test("leaves a user's own unit alone in an update", async () => {
    const { systemctl, home, createAppImage } = setUp();
    mkdirSync(dirname(systemctl.unitFile), { recursive: true });
    writeFileSync(systemctl.unitFile, '[Service]\n');
    await updateService(home, createAppImage('app'));
    expect(readFileSync(systemctl.unitFile, 'utf8')).toBe('[Service]\n');
  });

  test('changes nothing without systemd, and says what to use', async () => {
    const { systemctl, home, createAppImage } = setUp();
    systemctl.fail();
    await expect(installService(home, createAppImage('app'))).rejects.toThrow(/connect to bus.*Start at login/);
    expect([existsSync(systemctl.unitFile), readdirSync(home)]).toEqual([false, []]);
  });

  test.skipIf(!hasSystemdAnalyze).each(['my 100% $HOME 存档', `o'brien "a\\b" %h`])(
    'has a unit that systemd parses as intended, in the directory %s',
    async (homeName) => {
      const { systemctl, home, createAppImage, copy } = setUp(homeName);
      await installService(home, createAppImage('app'));
      const verify = (level) =>
        spawnSync('systemd-analyze', ['--user', '--man=no', 'verify', systemctl.unitFile], {
          encoding: 'utf8',
          env: { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: createTempDirectory(), SYSTEMD_LOG_LEVEL: level },
        });
      // It also checks that the program exists.
      expect(verify('warning')).toMatchObject({ status: 0, stderr: '' });
      const { stdout } = verify('debug');
      expect(stdout).toContain(`Environment: SLOTKEEPER_HOME=${home}\n`);
      // The dump quotes as a shell does.
      expect(stdout.replace(/\\(.)/g, '$1')).toContain(`"${copy}" --cli -- watch --notify\n`);
    },
  );
});

test('a dollar sign is doubled in arguments only', () => {
  expect(formatCommandLine(['/$a/node', '/$b/main.js'])).toBe('ExecStart="/$a/node" "/$$b/main.js"');
});
