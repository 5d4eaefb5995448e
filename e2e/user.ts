import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, type ElectronApplication, type Page } from '@playwright/test';
import { launchApp } from './launch.ts';

const axeSource = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Someone at the real app. Only the system's file dialogs are answered for them, since no test can click in those. */
export class User {
  /** What the page threw or complained of. */
  errors: string[] = [];

  static async start(options) {
    const { app, page } = await launchApp(options);
    const user = new User(app, page, options.home);
    await expect(page.getByRole('navigation').getByRole('listitem').first()).toBeVisible({ timeout: 60_000 });
    return user;
  }

  constructor(
    readonly app: ElectronApplication,
    readonly page: Page,
    readonly home: string,
  ) {
    page.on('pageerror', (error) => this.errors.push(String(error.stack)));
    page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
  }

  /** Ends the app whatever is unsaved. */
  async stop() {
    await this.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.destroy()).catch(() => {});
    await this.app.close();
  }

  get dialog() {
    return this.page.locator('.dialog').last();
  }

  get toasts() {
    return this.page.locator('.toasts');
  }

  get slots() {
    return this.page.locator('.slot-list').getByRole('option');
  }

  get versions() {
    return this.page.locator('.timeline').getByRole('option');
  }

  get changes() {
    return this.page.locator('.change-row');
  }

  get rows() {
    return this.page.locator('.value-row');
  }

  button(name, scope = this.page.locator('body')) {
    return scope.getByRole('button', { name, exact: true }).last();
  }

  /** The editor's first row with this key, in the tree or among search results. */
  row(key) {
    return this.rows.filter({ has: this.page.locator('.key-cell').getByText(key, { exact: true }) }).first();
  }

  value(key) {
    return this.row(key).getByRole('gridcell').nth(1).locator('.clip').first();
  }

  async tab(name) {
    await this.page.getByRole('tab', { name, exact: true }).click();
  }

  async go(place) {
    await this.page.getByRole('navigation').getByRole('button', { name: place }).first().click();
  }

  async pick(item) {
    await this.page.getByRole('menu').getByText(item, { exact: true }).click();
    await expect(this.page.getByRole('menu')).toBeHidden();
  }

  /** Clicks an item of the native menu, once it is enabled. */
  async command(id) {
    const click = ({ Menu }, itemId) => {
      const item = Menu.getApplicationMenu().getMenuItemById(itemId);
      if (item.enabled) item.click();
      return item.enabled;
    };
    await expect(this.page.locator('.dialog')).toHaveCount(0);
    await expect.poll(() => this.app.evaluate(click, id)).toBe(true);
  }

  async submit() {
    await this.dialog.locator('[type=submit]').click();
  }

  async answer(text) {
    await this.dialog.locator('input').first().fill(text);
    await this.submit();
  }

  /** What the next file dialog gives. */
  async willChoose(...paths) {
    await this.app.evaluate(({ dialog }, filePaths) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths });
      dialog.showSaveDialog = async () => ({ canceled: false, filePath: filePaths[0] });
    }, paths);
  }

  async drop(...files) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    const send = (type) => session.send('Input.dispatchDragEvent', { type, x: 500, y: 300, data });
    await send('dragEnter');
    await send('dragOver');
    await expect(this.page.locator('.drop-target')).toBeVisible();
    await send('drop');
    await session.detach();
  }

  async newGame(name) {
    await this.command('newGame');
    await this.answer(name);
    await expect(this.page.getByRole('heading', { level: 1 })).toHaveText(name);
  }

  async addStore(root) {
    await this.willChoose(root);
    await this.command('addStore');
    await expect(this.page.locator('.game-line[data-open] .place')).toHaveAttribute('title', root);
  }

  /** Stops at the preview. */
  async preview(folder) {
    await this.willChoose(folder);
    await this.command('linkDirectory');
    await this.dialog.locator('.primary').click();
    await expect(this.dialog.locator('.facts')).toBeVisible();
  }

  async link(folder) {
    await this.preview(folder);
    await this.confirmLink(folder);
  }

  async confirmLink(folder) {
    await this.submit();
    await expect.poll(() => this.page.locator('.game-line[data-open] .place').getAttribute('title')).toContain(folder);
  }

  async import(...files) {
    await this.willChoose(...files);
    await this.command('import');
  }

  async search(text) {
    await this.page.getByRole('tabpanel').getByRole('searchbox').fill(text);
    if (text) await expect(this.page.locator('.result-count[aria-busy=false]')).toBeVisible();
  }

  /** Types over a value and presses Enter. */
  async type(key, text) {
    await this.value(key).click();
    await this.page.locator('.inline-input > input').first().fill(text);
    await this.page.keyboard.press('Enter');
  }

  async set(key, text) {
    await this.type(key, text);
    await expect(this.page.locator('.inline-input')).toBeHidden();
  }

  async rowMenu(key, item) {
    await this.row(key).click({ button: 'right' });
    await this.pick(item);
  }

  async save() {
    await this.page.locator('.save-bar .primary').click();
    await expect(this.page.locator('.save-bar')).toBeHidden();
  }

  async resize(width, height) {
    await this.app.evaluate(
      ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setContentSize(size.width, size.height),
      { width, height },
    );
    await expect.poll(() => this.page.evaluate(() => innerWidth)).toBe(width);
  }

  /** Saves a screenshot, if SLOTKEEPER_SCREENSHOTS names a folder for them. */
  async screenshot(name) {
    const folder = process.env.SLOTKEEPER_SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: join(folder, `${name}.png`) });
  }

  async expectAccessible() {
    if (!(await this.page.evaluate(() => 'axe' in window))) await this.page.evaluate(axeSource);
    const serious = await this.page.evaluate(async () => {
      const { violations } = await axe.run({ resultTypes: ['violations'], preload: false });
      return violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`);
    });
    expect.soft(serious).toEqual([]);
  }
}
