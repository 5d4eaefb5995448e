// What opening a 100 MB save does to the main process, and what it costs in memory.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { heading, report, time } from '../measure.ts';
import { App } from './app.ts';
import { medians } from './turns.ts';

const MB = 1e6;

/** In a process of its own, which ends up holding the bytes, the text and the values. */
const JSON_PARSE = `
  const before = process.memoryUsage.rss();
  const bytes = fs.readFileSync(process.argv[1]);
  const start = performance.now();
  JSON.parse(bytes.toString());
  console.log(JSON.stringify([performance.now() - start, process.memoryUsage.rss() - before]));`;

/** Runs in the page. It does not wait for the button to fade in, since a quick machine is all but done by then. */
function cancelAtFirstProgress() {
  new MutationObserver((_, observer) => {
    const bar = document.querySelector('.late progress[value]');
    if (!bar) return;
    observer.disconnect();
    dispatchEvent(new Event('cancel'));
    bar.parentElement.querySelector('button').click();
  }).observe(document, { subtree: true, attributes: true, childList: true });
}

/** From Cancel until the window says so and the thread has answered every call. */
async function cancel(app) {
  await app.page.evaluate(cancelAtFirstProgress);
  const shown = await app.time('cancel', () => app.slot('huge').click(), { selector: '.empty', text: 'was cancelled' });
  return shown + (await time(() => app.idle()));
}

export async function huge(browser, { home, file }) {
  const app = await App.start(browser, home);
  await app.showGame('Linked', { selector: '.value-row', text: 'the first' });
  await sleep(1000);
  const { memory: before } = await app.ask();

  const figures = await medians(3, async () => {
    const [parse, parseMemory] = JSON.parse(execFileSync(process.execPath, ['-e', JSON_PARSE, file]));
    await app.ask('watch');
    const open = await app.openSlot('huge');
    await app.idle();
    const { peak, stall } = await app.ask();
    await app.openSlot('first');
    await sleep(1000);
    const { memory } = await app.ask();
    return { parse, parseMemory, open, stall, peak: peak - before, kept: Math.max(0, memory - before) };
  });
  const cancelled = await cancel(app);
  await app.stop();

  heading('Window: a 100 MB JSON save');
  const { parse, parseMemory, open, stall, peak, kept } = figures;
  report('First rows', { ours: open, peer: parse, peerName: 'JSON.parse' });
  report("The main process's longest stall", { ours: stall, peer: open, peerName: 'opening', atMost: 1 / 20 });
  report('From Cancel, at the first progress, until the work has stopped', {
    ours: cancelled,
    peer: open,
    peerName: 'opening',
  });
  report('Peak memory', { ours: peak / MB, peer: parseMemory / MB, peerName: 'JSON.parse', unit: 'MB', atMost: 3 });
  // The allocator holds on to a little, however often a save is opened. A copy that stayed would show as 1×.
  const size = statSync(file).size / MB;
  report('Memory kept after closing', { ours: kept / MB, peer: size, peerName: 'the save', unit: 'MB', atMost: 0.25 });
}
