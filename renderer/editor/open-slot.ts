import { createContext, useContext, useEffect, useEffectEvent, useLayoutEffect, useState } from 'react';
import { SlotkeeperError } from '../../shared/errors.ts';
import { LARGE_SLOT, type EditRequest, type SlotState } from '../../shared/ipc/editor.ts';
import { msg } from '../../shared/messages/text.ts';
import type { Progress, SlotSummary } from '../../shared/model.ts';
import { call, onEvent } from '../app/bridge.ts';
import { useDialogs } from '../ui/dialogs.ts';
import { useMenu } from '../ui/menus.ts';
import { dismissUndo } from '../ui/toasts.ts';
import { editWithIntegerConsent } from './integer-consent.tsx';
import { markUnsaved, useTyping, type SlotAddress, type UnsavedSlot } from './unsaved.ts';

export interface OpenSlot {
  address: SlotAddress;
  name: string;
  /** Absent for settings, the template, and a slot that is gone. */
  summary?: SlotSummary;
  /** Absent while the slot is loading, and if it cannot be read. */
  state?: SlotState;
  error?: unknown;
  progress?: Progress;
  cancel(): void;
  reopen(): void;
  /** Takes the state that an operation gave. */
  adopt(state: SlotState | null): void;
  /** `base` is the version of the row that the user edited, where that may be older than `state`. */
  edit(request: EditRequest, base?: number): Promise<void>;
}

export const SlotContext = createContext<OpenSlot | undefined>(undefined);

export function useSlot(): OpenSlot {
  return useContext(SlotContext) as OpenSlot;
}

/** The `adopt` of each slot that shows. */
const showing = new Map<string, OpenSlot['adopt']>();

/** Takes the state that an operation gave for any slot. One that only waited for its edits is closed. */
export function adoptState(unsaved: UnsavedSlot, state: SlotState): void {
  const { game, slot } = unsaved;
  const adopt = showing.get(`${game}/${slot}`);
  if (adopt) return adopt(state);
  markUnsaved(unsaved, state.undoable > 0);
  call('closeSlot', { game, slot }).catch(() => {});
}

type Loaded = Pick<OpenSlot, 'state' | 'error' | 'progress'>;

/** Keeps a slot open while it shows, and follows what other programs save to it. Use with a `key` for each slot. */
export function useOpenSlot({ game, slot, name }: UnsavedSlot, summary?: SlotSummary): OpenSlot {
  const address = { game, slot };
  const [loaded, setLoaded] = useState<Loaded>({});
  const [opening, setOpening] = useState(() => new AbortController());

  function adopt(state: SlotState | null): void {
    if (!state) return;
    markUnsaved({ game, slot, name }, state.undoable > 0);
    setLoaded({ state });
  }

  const adoptLatest = useEffectEvent(adopt);
  useEffect(() => {
    showing.set(`${game}/${slot}`, (state) => adoptLatest(state));
    return () => void showing.delete(`${game}/${slot}`);
  }, [game, slot]);

  const open = useEffectEvent((signal: AbortSignal) => {
    const onProgress = (progress: Progress) => setLoaded((old) => ({ ...old, progress }));
    call('openSlot', { game, slot, large: (summary?.size ?? 0) > LARGE_SLOT }, { signal, onProgress }).then(
      (state) => signal.aborted || adopt(state),
      (error: unknown) => signal.aborted || setLoaded({ error }),
    );
  });
  // Before any child's query, since opening decides which thread answers for the slot.
  useLayoutEffect(() => {
    const leaving = new AbortController();
    const signal = AbortSignal.any([opening.signal, leaving.signal]);
    signal.addEventListener('abort', () => void call('closeSlot', { game, slot }).catch(() => {}));
    open(signal);
    return () => leaving.abort();
  }, [game, slot, opening]);

  // Settings have no summary to tell a change by.
  const [changes, setChanges] = useState(0);
  useEffect(() => onEvent('changed', (event) => event.game === game && setChanges((n) => n + 1)), [game]);
  const onDisk = summary
    ? `${summary.versionId ?? summary.version} ${summary.updated} ${summary.damage?.code}`
    : `${changes}`;
  const [followed, setFollowed] = useState(onDisk);
  // Rows must not move under an open input, menu or dialog: each of them holds a path.
  const typing = useTyping(({ commit }) => commit !== undefined);
  const inMenu = useMenu(({ menu }) => menu !== undefined);
  const inDialog = useDialogs(({ open: dialogs }) => dialogs.length > 0);
  const [following, setFollowing] = useState(false);
  const ready = !typing && !inMenu && !inDialog && !following && !opening.signal.aborted;
  const follow = useEffectEvent(() => {
    setFollowed(onDisk);
    setFollowing(true);
    void call('followSlot', address)
      .then(adopt, (error: unknown) => setLoaded((old) => (old.state ? old : { error })))
      .finally(() => setFollowing(false));
  });
  useEffect(() => {
    if (!ready || followed === onDisk) return;
    // A menu's action opens its dialog a moment after the menu has closed.
    const timer = setTimeout(() => follow(), 40);
    return () => clearTimeout(timer);
  }, [ready, followed, onDisk]);

  return {
    address,
    name,
    summary,
    ...loaded,
    adopt,
    cancel() {
      opening.abort();
      setLoaded({ error: new SlotkeeperError('cancelled', msg('Opening was cancelled.')) });
    },
    reopen() {
      setLoaded({});
      setOpening(new AbortController());
    },
    async edit(request, base = loaded.state?.version ?? 0) {
      await editWithIntegerConsent(async (isForced) => {
        adopt(await call('edit', { ...address, base, request, isForced }));
        dismissUndo();
      });
    },
  };
}
