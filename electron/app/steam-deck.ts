import { existsSync, readFileSync } from 'node:fs';

const PRODUCT_FILE = '/sys/class/dmi/id/product_name';
/** The LCD and the OLED model. */
const PRODUCT_NAMES = ['Jupiter', 'Galileo'];

/** Game Mode reports touches as mouse clicks, so the page cannot tell. Steam sets the variable for what it starts. */
export function isSteamDeck(): boolean {
  if (process.env.SteamDeck === '1') return true;
  return existsSync(PRODUCT_FILE) && PRODUCT_NAMES.includes(readFileSync(PRODUCT_FILE, 'utf8').trim());
}
