// Each command as a whole process. `keep` needs a second computer and `service` needs systemd, so neither is timed.
import { once } from 'node:events';
import { time } from '../measure.ts';
import { GAME } from './libraries.ts';
import { printHeading, printRow } from './table.ts';

/** Run in this order. Capitals stand for the values of `getPlaceholders`. A write runs once: a second would be a no-op. */
const COMMAND_GROUPS = [
  {
    runCount: 3,
    commands: [
      'list GAME',
      'list STORE',
      'get GAME SLOT money',
      'find GAME SLOT money',
      'fields GAME SLOT',
      'history GAME SLOT',
      'diff GAME SLOT PREVIOUS',
      'timeline GAME',
      'status GAME',
      'config --game GAME',
    ],
  },
  {
    runCount: 1,
    commands: [
      'extract GAME extracted',
      'export GAME SLOT slot.slotkeeper',
      'snapshot GAME',
      'pin GAME SLOT PREVIOUS',
      'unpin GAME SLOT PREVIOUS',
      'set GAME SLOT money 1234',
      'restore GAME --time START',
      'restore GAME SLOT VERSION',
      'delete GAME SLOT',
      'undelete GAME SLOT',
      'import GAME slot.slotkeeper',
      'add STORE 0 /player/added 1',
      'remove STORE 0 /player/added',
      'profile check profile.yaml GAME',
      'profile add profile.yaml',
      'profile remove bench',
      'table show table.csv',
      'table build table.csv --out table.bin',
      'link extracted --name Extracted',
      'unlink Extracted',
      'import-ludusavi',
    ],
  },
  // These read every version of the game, or every game.
  {
    runCount: 1,
    isLibraryWide: true,
    commands: [
      'verify GAME',
      'compact GAME',
      'games',
      'config',
      'status',
      'scan --manifest MANIFEST',
      'snapshot --all',
      'watch',
      'sync backup',
      'sync',
    ],
  },
  { runCount: 1, commands: ['run GAME -- NODE --version', 'password STORE'] },
];

function getPlaceholders({ slot, version, storeName, manifest }) {
  const names = { GAME, STORE: storeName, SLOT: slot, MANIFEST: manifest, NODE: process.execPath };
  return { ...names, VERSION: String(version), PREVIOUS: String(version - 1), START: new Date().toISOString() };
}

async function measureCommand(library, args) {
  const child = library.spawnSlotkeeper(args);
  let errorOutput = '';
  child.stdout.resume();
  child.stderr.on('data', (chunk) => {
    errorOutput += chunk;
    if (args[0] === 'watch' && !child.killed && errorOutput.includes('Guarding')) child.kill();
  });
  const elapsed = await time(() => once(child, 'close'));
  // `status` exits with 1 for a health issue, and a real library has some.
  if (child.exitCode !== 0 && (args[0] !== 'status' || errorOutput)) {
    throw new Error(`slotkeeper ${args.join(' ')} exited with ${child.exitCode}: ${errorOutput}`);
  }
  const { userCPUTime, systemCPUTime } = library.readUsage();
  return { cpu: (userCPUTime + systemCPUTime) / 1000, elapsed };
}

export async function measureCommands(libraries) {
  const placeholders = { small: getPlaceholders(libraries.small), large: getPlaceholders(libraries.large) };
  for (const { env } of Object.values(libraries)) env.SLOTKEEPER_NEW_PASSWORD = 'bench';
  printHeading('Commands', libraries);
  for (const { runCount, isLibraryWide, commands } of COMMAND_GROUPS) {
    for (const command of commands) {
      const samples = { small: [], large: [] };
      for (let run = 0; run < runCount; run++) {
        for (const [size, library] of Object.entries(libraries)) {
          const args = command.split(' ').map((word) => placeholders[size][word] ?? word);
          if (command === 'snapshot GAME') library.saveGame();
          samples[size].push(await measureCommand(library, args));
        }
      }
      printRow(`\`${command}\``, samples, isLibraryWide);
    }
  }
}
