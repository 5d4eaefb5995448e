export const CALL = 'slotkeeper:call';
/** Only the preload script sends on this one, with the path of a file that the user really dropped. */
export const DROPPED = 'slotkeeper:dropped';
export const EVENT = 'slotkeeper:event';
