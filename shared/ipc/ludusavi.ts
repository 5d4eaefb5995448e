import type { LudusaviImport, LudusaviOffer } from '../ludusavi.ts';
import { grant } from './fields.ts';
import { returns } from './operation.ts';

/** By default, every Ludusavi that is found. */
const file = grant('folder').optional();

export const ludusaviOperations = {
  /** Null if there is nothing to import. */
  findLudusavi: returns<LudusaviOffer | null>()({ file }),
  importLudusavi: returns<LudusaviImport>()({ file }),
  declineLudusavi: returns()({}),
};
