import type { IgnoredPath } from '../../shared/link.ts';
import { msg, type Text } from '../../shared/messages/text.ts';
import { say } from '../app/words.ts';

const reasons: Record<IgnoredPath['reason'], Text> = {
  log: msg('log'),
  cache: msg('cache'),
  temporary: msg('temporary'),
  system: msg('system file'),
  link: msg('link'),
  backup: msg('backup'),
  program: msg('program'),
  chosen: msg('your choice'),
  'no-slot': msg('not a save'),
};

export const formatReason = (reason: IgnoredPath['reason']) => say(reasons[reason]);
