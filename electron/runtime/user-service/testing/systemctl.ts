import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Writes a `systemctl` into `directory` that only records its calls. `env` makes it the one that is found. */
export function mockSystemctl(directory) {
  const logFile = join(directory, 'calls');
  const script = `#!/bin/sh
[ ! -e '${directory}/failure' ] || { echo 'Failed to connect to bus' >&2; exit 1; }
echo "$*" >> '${logFile}'
`;
  writeFileSync(join(directory, 'systemctl'), script, { mode: 0o755 });
  writeFileSync(logFile, '');
  return {
    env: { PATH: `${directory}:${process.env.PATH}`, XDG_CONFIG_HOME: directory },
    unitFile: join(directory, 'systemd/user/slotkeeper.service'),
    fail: () => writeFileSync(join(directory, 'failure'), ''),
    takeCalls() {
      const calls = readFileSync(logFile, 'utf8').split('\n').slice(0, -1);
      writeFileSync(logFile, '');
      return calls.map((call) => call.replace(/^--user /, '').replace(' slotkeeper.service', ''));
    },
  };
}
