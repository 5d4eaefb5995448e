import { listPs1Saves, replacePs1Saves } from '../formats/consoles/ps1-card.ts';
import { defineFileContainer } from './file-container.ts';

/** The selector is a title's serial number, and each of its saves is an MCS file. */
export const ps1Card = defineFileContainer({ listEntries: listPs1Saves, replaceEntries: replacePs1Saves });
