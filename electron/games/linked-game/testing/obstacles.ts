// What gets between Slotkeeper and a game's files.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { onTestFinished } from 'vitest';
import { O_EXLOCK } from '../../../filesystem/lock.ts';

export const onWindows = process.platform === 'win32';
export const failure = (code) => Object.assign(new Error(code), { code });

/** Calls `before` with the number of each call and its arguments, ahead of the real one. Returns the way to stop. */
export function intercept(name, before, module = fs) {
  const real = module[name];
  let calls = 0;
  let active = true;
  module[name] = (...given) => {
    if (active) before(++calls, ...given);
    return real(...given);
  };
  syncBuiltinESMExports();
  onTestFinished(() => {
    module[name] = real;
    syncBuiltinESMExports();
  });
  return () => void (active = false);
}

/** Calls back with the path of each file that is opened. Returns the way to stop. */
export function onOpen(listener) {
  const heard = (_, path) => listener(String(path));
  const stops = [intercept('openSync', heard), intercept('open', heard, fs.promises)];
  return () => stops.forEach((stop) => stop());
}

/** Holds a file as Easy Save does, and returns the way to let go. Only Windows has such locks; elsewhere opening it fails alike. */
export function lock(file) {
  if (!onWindows) {
    return onOpen((path) => {
      if (path === file) throw failure('EBUSY');
    });
  }
  let descriptor = fs.openSync(file, fs.constants.O_RDWR | O_EXLOCK);
  const release = () => void (descriptor &&= fs.closeSync(descriptor));
  onTestFinished(release);
  return release;
}

/** Permissions mean nothing to root. Call it before the test makes its folders. */
export function asOrdinaryUser() {
  if (process.geteuid?.() !== 0) return;
  process.seteuid(65_534);
  onTestFinished(() => process.seteuid(0));
}
