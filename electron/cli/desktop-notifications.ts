// Notifications from `watch`, which has no Electron. SteamOS forwards them to Steam in Game Mode.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { needsChoice } from '../../shared/backup.ts';
import { describeLoss, type GuardEvent } from '../../shared/guard.ts';
import { formatText } from '../../shared/messages/format.ts';
import { msg, prefixText, type Text } from '../../shared/messages/text.ts';
import { escapeMarkup } from '../../shared/notification-markup.ts';

const INTERFACE = 'org.freedesktop.Notifications';
const NOTIFY_CALL = ['call', INTERFACE, '/org/freedesktop/Notifications', INTERFACE, 'Notify', 'susssasa{sv}i'];
const TIMEOUT_MS = 10_000;

/** At most one for each game. */
function listNotifications(event: GuardEvent): Text[] {
  if (event.type === 'findings') {
    const loss = event.findings.map(describeLoss).find(Boolean);
    return loss ? [prefixText(event.name, loss)] : [];
  }
  if (event.type !== 'backup') return [];
  const names = new Set(event.changes.filter(({ change }) => needsChoice(change)).map(({ name }) => name));
  return Array.from(names, (name) =>
    msg('{name}: a save from another computer needs your choice. Open Slotkeeper before you play.', { name }),
  );
}

/** Uses `busctl`, which is part of systemd. Rejects if the session has no notification server. */
export async function notifyOfEvent(event: GuardEvent): Promise<void> {
  for (const text of listNotifications(event)) {
    // Application, replaced id, icon, summary, body, action count, hint count, and the server's default timeout.
    const values = ['Slotkeeper', '0', '', 'Slotkeeper', escapeMarkup(formatText(text)), '0', '0', '-1'];
    await promisify(execFile)('busctl', ['--user', '--', ...NOTIFY_CALL, ...values], { timeout: TIMEOUT_MS });
  }
}
