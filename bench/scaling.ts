// Every command and page on a large real library, beside a small one. `tsx bench/scaling.ts PART…` runs some parts.
import { buildCommand } from './command.ts';
import { exitWithoutRealSaves } from './real-inputs.ts';
import { measureCommands } from './scaling/commands.ts';
import { createLibraries } from './scaling/libraries.ts';
import { measurePages } from './scaling/pages.ts';

const parts = { pages: measurePages, commands: measureCommands };

exitWithoutRealSaves();
buildCommand();
const libraries = await createLibraries();
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) await parts[name](libraries);
