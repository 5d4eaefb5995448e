// The text of the systemd unit. Quoting follows systemd.syntax(7), and "Command lines" in systemd.service(5).

export const UNIT_HEADER =
  '# Written by Slotkeeper, format 1. For your own changes, use "systemctl --user edit slotkeeper".';

/** `%` starts a specifier, also within quotes. */
function quote(text: string): string {
  const escapeControl = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `"${text
    .replace(/["\\]/g, '\\$&')
    .replace(/\p{Cc}/gu, escapeControl)
    .replaceAll('%', '%%')}"`;
}

export const formatEnvironmentLine = (name: string, value: string) => `Environment=${quote(`${name}=${value}`)}`;

export function formatCommandLine(command: string[]): string {
  // systemd refuses these characters in the program's path, but not in an argument.
  const [program = '', ...args] = /["'\\\p{Cc}]/u.test(command[0] ?? '') ? ['/usr/bin/env', ...command] : command;
  // `$` starts a variable only in arguments.
  return `ExecStart=${[quote(program), ...args.map((arg) => quote(arg.replaceAll('$', '$$$$')))].join(' ')}`;
}

export const formatVersionLine = (version: string) => `X-SlotkeeperVersion=${version}`;

export function formatUnit(command: string[], environment: Record<string, string>, version: string): string {
  return `${UNIT_HEADER}
[Unit]
Description=Slotkeeper: keep every game save
StartLimitIntervalSec=0
${formatVersionLine(version)}

[Service]
${Object.entries(environment)
  .map(([name, value]) => formatEnvironmentLine(name, value))
  .join('\n')}
${formatCommandLine(command)}
Restart=on-failure
RestartSec=10
# Only the main process gets SIGTERM: it needs an AppImage's mount process to store its last saves.
KillMode=mixed

[Install]
WantedBy=default.target
`;
}
