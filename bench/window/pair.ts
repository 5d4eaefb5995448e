import { heading, report } from '../measure.ts';
import { App } from './app.ts';
import { getMedians } from './turns.ts';

/** Enough to even out where in a frame each action falls. */
const RUNS = 9;

/** Two windows, on huge data and on little, that take turns, so that a busy moment slows both. */
export class Pair {
  static async start(browser, home, { title, peerName }) {
    heading(title);
    return new Pair([await App.start(browser, home), await App.start(browser, home)], peerName);
  }

  constructor(
    readonly apps,
    readonly peerName,
  ) {}

  /** `step` gets each window, with its size as "huge" or "small". */
  async each(step) {
    return [await step(this.apps[0], 'huge'), await step(this.apps[1], 'small')];
  }

  /** Reports something that happens once, and has no target. */
  async once(work, step) {
    const [ours, peer] = await this.each(step);
    report(work, { ours, peer, peerName: this.peerName });
  }

  /** `round` gives times by the name of their work. */
  async compare(round) {
    const rounds = [];
    for (let run = 0; run < RUNS; run++) rounds.push(await this.each((app) => round(app, run)));
    const [ours, peer] = [0, 1].map((side) => getMedians(rounds.map((both) => both[side])));
    for (const work of Object.keys(ours)) {
      report(work, { ours: ours[work], peer: peer[work], peerName: this.peerName, atMost: 2 });
    }
  }

  /** Times the wheel and jumps of the scroll bar, each until rows with content fill the list again. */
  async scroll(selector) {
    const filled = { selector, filled: true };
    const mostRows = new Map();
    await this.each(({ page }) => page.hover(selector));
    await this.compare(async (app, run) => {
      const down = run % 2 === 0;
      const share = down ? 0.01 + run / 200 : 0.99 - run / 200;
      const jump = await app.time('jump', () => app.page.$eval(selector, jumpTo, share), filled);
      const wheel = await app.time('wheel', () => app.page.mouse.wheel(0, down ? 360 : -360), filled);
      mostRows.set(app, Math.max(mostRows.get(app) ?? 0, await app.page.locator(`${selector} .row`).count()));
      return { 'Scroll with the wheel': wheel, 'Jump with the scroll bar': jump };
    });
    const [ours, peer] = mostRows.values();
    report('Most rows in the DOM', { ours, peer, peerName: this.peerName, unit: 'rows', atMost: 1.2 });
  }

  async stop() {
    await this.each((app) => app.stop());
  }
}

function jumpTo(list, share) {
  dispatchEvent(new Event('jump'));
  list.scrollTop = share * (list.scrollHeight - list.clientHeight);
}
