// What every screen must be: accessible, inside the window, and in one language.
import { expect } from '@playwright/test';

const NAMES =
  /Slotkeeper|GitHub|Ludusavi|manifest|PCGamingWiki|MIT|Proton|Wine|Dropbox|OneDrive|Syncthing|rclone|Minecraft|Stardew Valley|Alt|AES|CBC|XOR|base64|(?:slot\d|\*)\.sav|Unity|Godot|RPG Maker|Steam|JSON|CBOR|English|Español|Language|Ctrl|Shift|Enter|Esc|Insert|Delete|Space|CSV|TSV|XLSX|UTF|Excel/gi;

/** The page's own words. What comes from a save or a user is marked as data. */
function ownWords(excludedSelector) {
  const words = [];
  for (const element of document.body.querySelectorAll(`*:not(${excludedSelector}, .data *)`)) {
    if (!element.checkVisibility()) continue;
    const texts = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
    words.push(...texts.map((node) => node.textContent), element.getAttribute('placeholder') ?? '');
  }
  return words;
}

function overflowing() {
  return [...document.querySelectorAll('.heading, .toolbar, .save-bar, .banner, .sheet, .dialog, .empty')]
    .filter(
      (element) =>
        element.scrollWidth > element.clientWidth + 1 || element.getBoundingClientRect().right > innerWidth + 1,
    )
    .map((element) => element.outerHTML.slice(0, 120));
}

export const findOverflow = (page) => page.evaluate(overflowing);

/** English on a page in another language. A message of the pseudo-locale is in brackets. */
export async function findUnextractedText(page, excludedSelector = '.data') {
  const texts = await page.evaluate(ownWords, excludedSelector);
  return texts.filter((text) => /[a-z]{3,}/i.test(text.replace(/⟦.*⟧/s, '').replace(NAMES, '')));
}

/** With SLOTKEEPER_SCREENSHOTS, all four. The others differ only in their pictures. */
export function looks(...usual) {
  const all = process.env.SLOTKEEPER_SCREENSHOTS ? ['en-light', 'en-dark', 'zh-light', 'zh-dark'] : usual;
  return all.map((look) => look.split('-')).map(([language, theme]) => ({ language, theme }));
}

/** Sets the theme in Preferences, which it leaves open, in the smallest window that we design for. */
export async function inspector(user, { language, theme }) {
  const { page } = user;
  const t = (en, zh) => ({ en, zh })[language];
  async function check(name, landmark) {
    await expect(landmark.first()).toBeVisible();
    await expect(page.locator('.late')).toHaveCount(0);
    await user.screenshot(`${language}-${theme}-${name}`);
    await user.expectAccessible();
    expect.soft(await findOverflow(page), name).toEqual([]);
    if (language === 'en') return;
    expect.soft(await findUnextractedText(page), name).toEqual([]);
  }
  async function checkDialog(name, landmark = user.dialog) {
    await check(name, landmark);
    await page.keyboard.press('Escape');
  }
  await user.resize(1000, 640);
  await user.command('preferences');
  await user.dialog.getByLabel(t('Appearance', '外观')).selectOption({ index: theme === 'light' ? 1 : 2 });
  await expect
    .poll(() => page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches))
    .toBe(theme === 'dark');
  return { t, check, checkDialog };
}
