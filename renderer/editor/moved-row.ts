import { useEffect, useEffectEvent, useRef } from 'react';
import type { Result } from '../../shared/ipc/index.ts';
import type { Path } from '../../shared/values/node.ts';
import { call } from '../app/bridge.ts';
import { runReportingErrors } from '../ui/toasts.ts';
import { useSlot } from './open-slot.ts';

/**
 * Tells where the keyboard's value went when a game's save moves the rows. At that moment `path` is still of the
 * version before, since the new rows have only just been asked for.
 */
export function useMovedRow(path: Path | undefined, onMoved: (to: NonNullable<Result<'findRow'>>) => void): void {
  const { address, state } = useSlot();
  const version = state?.version;
  const before = useRef(version);
  const find = useEffectEvent(async (base: number) => {
    const found = path && (await call('findRow', { ...address, base, path: [...path] }));
    if (found) onMoved(found);
  });
  useEffect(() => {
    const base = before.current;
    before.current = version;
    if (base !== undefined && base !== version) void runReportingErrors(() => find(base));
  }, [version]);
}
