import { msg, type Text } from '../../messages/text.ts';

/** A whole game's export goes on past what is damaged, and says so. A slot that was asked for by its id must be there. */
export function createSkipReporter(slots: unknown, onSkip?: (note: Text) => void) {
  if (slots || !onSkip) return undefined;
  return (_slot: string, { text }: { text: Text }) => onSkip(msg('Left out of the export: {text}', { text }));
}
