import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

export const OUT = join(import.meta.dirname, '..', '..', 'out', 'bench');

/** The built app, started afresh: its page in Chromium, and its main process in Node.js. */
export class App {
  static async start(browser, home, forkOptions = {}) {
    const main = fork(join(import.meta.dirname, 'main-process.ts'), [OUT, home], forkOptions);
    const [{ url, secret }] = await once(main, 'message');
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    page.on('pageerror', (error) => console.error(error));
    await page.addInitScript({ path: join(import.meta.dirname, 'page.js') });
    await page.goto(`${url}/index.html#${secret}`);
    await page.locator('.game-line, .game-row, .welcome').first().waitFor();
    const app = new App(main, page);
    await app.idle();
    return app;
  }

  constructor(
    readonly main,
    readonly page,
  ) {}

  idle() {
    return this.page.evaluate(() => stopwatch.idle());
  }

  /** Milliseconds from the page's `event`, which `act` causes, to the first painted frame that meets the goals. */
  async time(event, act, ...goals) {
    await this.idle();
    await this.page.evaluate((args) => stopwatch.arm(...args), [event, goals]);
    await act();
    return this.page.evaluate(() => stopwatch.result);
  }

  /** Aims beforehand, so that Playwright's own looking at the page is not timed. */
  async click(locator, ...goals) {
    const { x, y, width, height } = await locator.boundingBox();
    await this.page.mouse.move(x + width / 2, y + height / 2);
    return this.time('click', () => this.page.mouse.down().then(() => this.page.mouse.up()), ...goals);
  }

  press(key, ...goals) {
    return this.time('keydown', () => this.page.keyboard.press(key), ...goals);
  }

  showGame(name, ...goals) {
    return this.click(this.page.locator('.game-line .place', { hasText: name }), ...goals);
  }

  /** Each of the benchmark's saves holds its own name, which tells its rows from those of the slot before. */
  openSlot(name) {
    return this.click(this.slot(name), { selector: '.value-row', text: `the ${name}` });
  }

  slot(name) {
    return this.page.locator('.slot-list .option', { hasText: name });
  }

  /** The main process's `cpuUsage` and resident `memory`, with its `peak` and longest `stall` since the last "watch". */
  async ask(request = 'tell') {
    this.main.send(request);
    return (await once(this.main, 'message'))[0];
  }

  async stop() {
    await this.page.close();
    this.main.disconnect();
    await once(this.main, 'exit');
  }
}
