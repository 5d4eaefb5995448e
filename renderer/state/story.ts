// A game's definitions in the window. Each change is saved at once, and can be undone until the app closes.
import pLimit from 'p-limit';
import { useMemo } from 'react';
import { create } from 'zustand';
import { parseDefinitions } from '../../shared/state/check.ts';
import type { Definitions } from '../../shared/state/definitions.ts';
import { call } from '../app/bridge.ts';
import { refreshQueries, useCall } from '../app/queries.ts';
import { dismissUndo } from '../ui/toasts.ts';

export interface Story {
  game: string;
  definitions: Definitions;
  json: string;
  hasReplaced: boolean;
}

/** Definitions as JSON. The steps hold only for as long as the store holds `now`. */
interface Steps {
  undo: string[];
  now: string;
  redo: string[];
}

const MOST_STEPS = 100;
const useSteps = create<Record<string, Steps>>(() => ({}));
const inTurn = pLimit(1);

function stepsOf({ game, json }: Story, all: Record<string, Steps>): Steps {
  return all[game]?.now === json ? all[game] : { undo: [], now: json, redo: [] };
}

export function useStory(game: string): { story?: Story; error: unknown; refetch: () => unknown } {
  const { data, error, refetch } = useCall('readStory', { game });
  const { json, hasReplaced = false } = data ?? {};
  const parsed = useMemo(() => {
    try {
      return json === undefined ? {} : { story: { game, json, hasReplaced, definitions: parseDefinitions(json) } };
    } catch (failure) {
      return { error: failure };
    }
  }, [game, json, hasReplaced]);
  return { error, refetch, ...parsed };
}

export function useStepCounts(story: Story): { undoable: number; redoable: number } {
  const { undo, redo } = stepsOf(story, useSteps());
  return { undoable: undo.length, redoable: redo.length };
}

async function write(
  game: string,
  base: string,
  json: string,
  steps: Omit<Steps, 'now'>,
  keep?: boolean,
): Promise<void> {
  try {
    useSteps.setState({ [game]: { ...steps, now: await call('saveStory', { game, base, json, keep }) } });
    dismissUndo();
  } finally {
    await refreshQueries(game);
  }
}

/** With `keep`, the present definitions can be brought back after the app has closed, too. */
export function reviseStory(story: Story, definitions: Definitions, keep?: boolean): Promise<void> {
  return inTurn(async () => {
    const { undo, now } = stepsOf(story, useSteps.getState());
    const json = JSON.stringify(definitions);
    if (json !== now) await write(story.game, now, json, { undo: [...undo, now].slice(-MOST_STEPS), redo: [] }, keep);
  });
}

/** Makes what the game published the app's own. */
export function editCopy({ game, json }: Story): Promise<void> {
  return inTurn(() => write(game, json, json, { undo: [], redo: [] }));
}

export function applyHistoryStep(game: string, way: 'undo' | 'redo'): Promise<void> {
  return inTurn(async () => {
    const steps = useSteps.getState()[game];
    const json = steps?.[way].at(-1);
    if (!steps || json === undefined) return;
    const back = way === 'undo' ? 'redo' : 'undo';
    const next = { ...steps, [way]: steps[way].slice(0, -1), [back]: [...steps[back], steps.now] };
    await write(game, steps.now, json, next);
  });
}
