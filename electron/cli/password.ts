import { createInterface } from 'node:readline/promises';
import { msg, type Text } from '../../shared/messages/text.ts';
import { inUserLanguage } from './output.ts';

/** An empty `SLOTKEEPER_PASSWORD` counts as unset. */
export const getEnvironmentPassword = () => process.env.SLOTKEEPER_PASSWORD || undefined;

/** Asks on the terminal. Readline has no output to echo to, so nothing typed is shown. */
export async function askPassword(prompt: Text = msg('Password: ')): Promise<string> {
  const terminal = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  const closed = new AbortController();
  terminal.on('close', () => closed.abort());
  process.stderr.write(inUserLanguage(prompt));
  try {
    return await terminal.question('', { signal: closed.signal });
  } finally {
    terminal.close();
    process.stderr.write('\n');
  }
}
