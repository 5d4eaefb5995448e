import { Notification } from 'electron';
import icon from '../../build/icon.png?asset';
import { escapeMarkup } from '../../shared/notification-markup.ts';

/** By subject. A notification that is collected as garbage no longer hears its click. */
const showing = new Map<string, Notification>();

export interface Notice {
  title: string;
  body: string;
  onClick(): void;
}

/** Replaces the last notification on `subject`. macOS shows none for an unsigned app, and `onFailure` is then called. */
export function showNotification(subject: string, { title, body, onClick }: Notice, onFailure: () => void): void {
  const plain = process.platform === 'linux' ? escapeMarkup(body) : body;
  const notification = new Notification({ title, body: plain, icon }).on('click', onClick).on('failed', onFailure);
  showing.get(subject)?.close();
  showing.set(subject, notification);
  notification.show();
}
