import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';
import { OUT } from './app.ts';

/** Builds the app, and calls `work` with a running Chromium. Without Chromium, it only prints a notice. */
export async function withBrowser(work) {
  const candidates = process.env.PATH.split(delimiter).map((directory) => join(directory, 'chromium'));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath) {
    console.log('\nThe window was not timed: install `chromium`, or set CHROMIUM to the path of Chromium or Chrome.');
    return;
  }
  const root = join(import.meta.dirname, '..', '..');
  const builder = join(root, 'node_modules', 'electron-vite', 'bin', 'electron-vite.js');
  execFileSync(process.execPath, [builder, 'build', '--outDir', OUT], { cwd: root });

  // An animated scroll would be timed by its animation.
  const browser = await chromium.launch({ executablePath, args: ['--disable-smooth-scrolling'] });
  try {
    await work(browser);
  } finally {
    await browser.close();
  }
}
