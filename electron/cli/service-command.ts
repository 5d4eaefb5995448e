import type { Command } from 'commander';
import { getDefaultHome } from '../games/catalog/catalog.ts';
import {
  getRunningProgram,
  getUnitFile,
  installService,
  uninstallService,
} from '../runtime/user-service/user-service.ts';
import type { Options } from './game-command.ts';
import { printResult } from './output.ts';

export function addServiceCommand(program: Command): void {
  const service = program.command('service').description('run "watch" at each login, with no desktop (Linux)');
  service
    .command('install')
    .description('start it now and at each login; protect new games and take newer saves without asking')
    .action(async function (this: Command) {
      await installService(getDefaultHome(), getRunningProgram(program.version() ?? ''));
      const sentence =
        'The service is installed and started. Without asking, it protects new games and takes the saves that only another computer changed.';
      printResult(this.optsWithGlobals<Options>(), { installed: true, unit: getUnitFile() }, sentence);
    });
  service
    .command('uninstall')
    .description('stop and remove it; the history stays')
    .action(async function (this: Command) {
      const wasInstalled = await uninstallService(getDefaultHome());
      const sentence = wasInstalled ? 'The service is removed.' : 'The service is not installed.';
      printResult(this.optsWithGlobals<Options>(), { installed: false, unit: getUnitFile() }, sentence);
    });
}
