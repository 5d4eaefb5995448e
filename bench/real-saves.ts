// History on real saves, beside restic and git. docs/benchmarks.md describes the inputs.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { Store } from '../electron/store/index.ts';
import { sizeOn } from '../electron/store/testing/contents.ts';
import { unwrapBytes } from '../electron/store/unwrap/unwrap.ts';
import { buildCommand, createWorkspace } from './command.ts';
import { heading, median, report, time } from './measure.ts';
import {
  copySave,
  exitWithoutRealSaves,
  extractPlaythrough,
  installGames,
  listFiles,
  listLibraryGames,
  listPlaythroughs,
} from './real-inputs.ts';

const LIBRARY_ROUNDS = 3;

const computeDigest = (bytes) => createHash('sha256').update(bytes).digest('hex');
const computeGeometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** Plays the saves into all three tools. Returns each tool's growth after the first save, in bytes. */
function measureGrowth(workspace, saveDirectories) {
  const { root, saveDirectory, home, repository, runSlotkeeper, runRestic } = workspace;
  const gitOptions = ['--git-dir', join(root, 'git'), '--work-tree', saveDirectory];
  const gitSettings = ['user.name=bench', 'user.email=bench@example.com', 'core.autocrlf=false', 'gc.auto=0'];
  const runGit = (...args) =>
    execFileSync('git', [...gitOptions, ...gitSettings.flatMap((setting) => ['-c', setting]), ...args]);
  let peakMegabytes = 0;
  function compactAndMeasure() {
    peakMegabytes = Math.max(peakMegabytes, runSlotkeeper('compact', saveDirectory));
    runGit('gc', '--quiet', '--aggressive', '--prune=now');
    return { ours: sizeOn(home), restic: sizeOn(repository), git: sizeOn(join(root, 'git/objects')) };
  }
  runRestic('init');
  runGit('init', '--quiet');
  let initial;
  for (const [index, source] of saveDirectories.entries()) {
    copySave(source, saveDirectory, index);
    peakMegabytes = Math.max(peakMegabytes, runSlotkeeper(index === 0 ? 'link' : 'snapshot', saveDirectory));
    runRestic('backup', saveDirectory);
    runGit('add', '--all');
    runGit('commit', '--quiet', '--allow-empty', '--message', 'save');
    initial ??= compactAndMeasure();
  }
  const final = compactAndMeasure();
  const [ours, restic, git] = ['ours', 'restic', 'git'].map((tool) => final[tool] - initial[tool]);
  return { ours, restic, git, peakMegabytes };
}

/** From a newly opened store, so that no cache helps. */
async function readVersion(historyRoot, slot, version) {
  const store = await Store.open(historyRoot);
  const files = [];
  for (const object of (await store.describe(slot, { version })).objects) {
    const parts = [];
    for await (const part of store.stream(slot, object, { version })) parts.push(Buffer.from(part));
    files.push(Buffer.concat(parts));
  }
  await store.close();
  return files;
}

async function measureMedianTime(work) {
  return median([await time(work), await time(work), await time(work)]);
}

/** Reads every version, and throws unless every played file comes back. Returns the times of the slowest version. */
async function measureReads(home, saveDirectories) {
  const historyRoot = join(home, 'games', readdirSync(join(home, 'games'))[0], 'history');
  const missing = new Map(saveDirectories.flatMap(listFiles).map((file) => [computeDigest(readFileSync(file)), file]));
  const store = await Store.open(historyRoot);
  let slowest = { milliseconds: 0 };
  for (const { id } of await store.listSlots()) {
    for (const { version } of await store.history(id)) {
      let files;
      const milliseconds = await time(async () => (files = await readVersion(historyRoot, id, version)));
      for (const bytes of files) missing.delete(computeDigest(bytes));
      if (milliseconds > slowest.milliseconds) slowest = { milliseconds, id, version, files };
    }
  }
  await store.close();
  if (missing.size > 0) throw new Error(`No version holds ${[...missing.values()].join(', ')}`);
  const contents = slowest.files.map((bytes) => unwrapBytes(bytes, 1 << 27)?.content ?? bytes);
  return {
    slowest: await measureMedianTime(() => readVersion(historyRoot, slowest.id, slowest.version)),
    newest: await measureMedianTime(() => readVersion(historyRoot, slowest.id)),
    compression: await measureMedianTime(() => contents.map((content) => deflateSync(content))),
  };
}

const parts = {
  async playthroughs() {
    const results = [];
    for (const archive of listPlaythroughs()) {
      const [saveDirectories, workspace] = [extractPlaythrough(archive), createWorkspace()];
      const name = `${archive.split('.')[0]}, ${saveDirectories.length} saves`;
      const growth = measureGrowth(workspace, saveDirectories);
      const reads = await measureReads(workspace.home, saveDirectories);
      const ours = { ours: growth.ours / 1000, unit: 'KB' };
      report(`${name}: growth`, { ...ours, peer: growth.restic / 1000, peerName: 'restic', atMost: 0.7 });
      report(`${name}: growth`, { ...ours, peer: growth.git / 1000, peerName: 'git' });
      const peerName = reads.newest > reads.compression ? 'the newest' : 'compressing it';
      const peer = Math.max(reads.newest, reads.compression);
      report(`${name}: slowest version to read`, { ours: reads.slowest, peer, peerName, atMost: 3 });
      const memoryLimit = { peer: 300, peerName: 'the limit', unit: 'MB', atMost: 1 };
      report(`${name}: peak memory`, { ours: growth.peakMegabytes, ...memoryLimit });
      results.push(growth);
    }
    for (const [peerName, atMost] of Object.entries({ restic: 0.2, git: 0.5 })) {
      const [ours, peer] = ['ours', peerName].map((tool) =>
        computeGeometricMean(results.map((one) => one[tool] / 1000)),
      );
      report('Growth, geometric mean', { ours, peer, peerName, unit: 'KB', atMost });
    }
  },

  async library() {
    const { userDirectory, manifest } = installGames(listLibraryGames());
    const times = { ours: [], peer: [] };
    let protectedCount;
    for (let round = 0; round < LIBRARY_ROUNDS; round++) {
      const { root, home, runSlotkeeper, runRestic } = createWorkspace(userDirectory);
      runRestic('init');
      times.ours.push(await time(() => runSlotkeeper('scan', '--add', '--manifest', manifest)));
      times.peer.push(await time(() => runRestic('backup', userDirectory)));
      protectedCount = readdirSync(join(home, 'games')).length;
      rmSync(root, { recursive: true });
    }
    const work = `Protecting ${protectedCount} games, ${Math.round(sizeOn(userDirectory) / 1e6)} MB`;
    report(work, { ours: median(times.ours), peer: median(times.peer), peerName: 'restic', atMost: 1.5 });
  },
};

exitWithoutRealSaves();
buildCommand('restic');
heading('Real saves');
// `tsx bench/real-saves.ts PART…` runs some parts.
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) await parts[name]();
