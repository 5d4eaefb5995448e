import type { Command } from 'commander';

type CommandModule = [commandNames: string[], load: () => Promise<(program: Command) => void>];

/** In the order of the help. */
export const COMMAND_MODULES: CommandModule[] = [
  [['games', 'link', 'unlink'], async () => (await import('./link-commands.ts')).addLinkCommands],
  [['scan'], async () => (await import('./scan-command.ts')).addScanCommand],
  [['import-ludusavi'], async () => (await import('./ludusavi-command.ts')).addLudusaviCommand],
  [['watch'], async () => (await import('./guard-commands.ts')).addGuardCommands],
  [['run'], async () => (await import('./run-command.ts')).addRunCommand],
  [['service'], async () => (await import('./service-command.ts')).addServiceCommand],
  [['status'], async () => (await import('./status-command.ts')).addStatusCommand],
  [['sync', 'keep'], async () => (await import('./sync-command.ts')).addSyncCommands],
  [['list', 'delete', 'undelete'], async () => (await import('./slot-commands.ts')).addSlotCommands],
  [['get', 'find'], async () => (await import('./value-commands.ts')).addValueCommands],
  [['add', 'remove', 'set'], async () => (await import('./edit-commands.ts')).addEditCommands],
  [['fields', 'profile'], async () => (await import('./field-commands.ts')).addFieldCommands],
  [
    ['history', 'diff', 'pin', 'unpin', 'restore', 'snapshot'],
    async () => (await import('./history-commands.ts')).addHistoryCommands,
  ],
  [['timeline', 'extract'], async () => (await import('./timeline-commands.ts')).addTimelineCommands],
  [['verify'], async () => (await import('./verify-command.ts')).addVerifyCommand],
  [['compact'], async () => (await import('./compact-command.ts')).addCompactCommand],
  [['config'], async () => (await import('./config-command.ts')).addConfigCommand],
  [['password'], async () => (await import('./password-command.ts')).addPasswordCommand],
  [['export', 'import'], async () => (await import('./transfer-commands.ts')).addTransferCommands],
  [['table'], async () => (await import('./table.ts')).addTableCommands],
];

/** Loads only the module of the command that `args` starts with, which shortens its start. Anything else loads all. */
export async function addCommands(program: Command, args: string[]): Promise<void> {
  if (args[0] === '--version') return;
  const commandName = args.find((arg) => arg !== '--json') ?? '';
  const invoked = COMMAND_MODULES.find(([commandNames]) => commandNames.includes(commandName));
  const modules = invoked ? [invoked] : COMMAND_MODULES;
  for (const addModuleCommands of await Promise.all(modules.map(([, load]) => load()))) addModuleCommands(program);
}
