// A finger on a 1280 × 800 screen, through Chromium's own touch emulation.
import { expect } from '@playwright/test';
import { findOverflow } from './looks.ts';

function listSmallOrHiddenTargets() {
  const selector = 'button, select, input, textarea, [role=tab], [role^=menuitem], .row[role], .row-menu';
  const scope = document.querySelector('.popover') ?? [...document.querySelectorAll('.dialog')].at(-1) ?? document.body;
  return [...scope.querySelectorAll(selector)].flatMap((element) => {
    // A checkbox is pressed through its label, or through its row.
    const target = (element.matches('[type=checkbox], [type=radio]') && element.closest('label, .row')) || element;
    const { width, height, right } = target.getBoundingClientRect();
    // React Aria's buttons for screen readers are one pixel large.
    if (!target.checkVisibility() || target.parentElement.clientWidth === 1) return [];
    const isShown = target.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (isShown && Math.min(width, height) >= 43.5 && right <= innerWidth + 1) return [];
    return `${Math.round(width)}×${Math.round(height)} ${target.outerHTML.slice(0, 140)}`;
  });
}

/** Runs in the page. On a touch screen, React Aria keeps a dialog transparent while the on-screen keyboard may open. */
async function revealCentre(element) {
  while (element.isConnected && !element.checkVisibility({ opacityProperty: true }))
    await new Promise(requestAnimationFrame);
  element.scrollIntoViewIfNeeded();
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

const getCentre = (locator) => locator.filter({ visible: true }).evaluate(revealCentre);

export async function startTouch(page, screenshot) {
  const session = await page.context().newCDPSession(page);
  await session.send('Emulation.setTouchEmulationEnabled', { enabled: true });
  const send = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });

  return {
    async tap(locator) {
      const point = await getCentre(locator);
      // Waiting for the first event could make it a long press.
      await Promise.all([send('touchStart', point), send('touchEnd')]);
    },
    async hold(locator, whileHeld) {
      await send('touchStart', await getCentre(locator));
      await whileHeld();
      await send('touchCancel');
    },
    async swipeUp(locator) {
      const { x, y } = await getCentre(locator);
      await send('touchStart', { x, y });
      for (let step = 1; step <= 5; step++) await send('touchMove', { x, y: y - step * 40 });
      await send('touchEnd');
    },
    async checkPage(name, landmark) {
      await getCentre(landmark.first());
      await screenshot(`touch-${name}`);
      expect.soft(await page.evaluate(listSmallOrHiddenTargets), name).toEqual([]);
      expect.soft(await findOverflow(page), name).toEqual([]);
    },
  };
}
