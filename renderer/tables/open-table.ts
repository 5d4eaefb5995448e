import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import type { ListedTable, Reading } from '../../shared/ipc/tables.ts';
import type { Progress } from '../../shared/model.ts';
import { call } from '../app/bridge.ts';
import { refreshQueries } from '../app/queries.ts';
import { reportError } from '../ui/toasts.ts';

/** The page and a dialog over it may show the same table. */
const holders = new Map<string, number>();

export function getTableReading(game: string, { id, settings, stamp, large }: ListedTable): Reading {
  return { game, table: id, settings, stamp, large };
}

/** Keeps a table open while it shows, and reads it again when its file or settings change. Use with a `key`. */
export function useOpenTable(game: string, table: ListedTable) {
  const reading = getTableReading(game, table);
  const [progress, setProgress] = useState<Progress>();
  const opening = useRef<AbortController>(undefined);
  const query = useQuery({
    queryKey: [game, 'fixed', 'openTable', reading],
    async queryFn() {
      const { signal } = (opening.current = new AbortController());
      setProgress(undefined);
      return { ...(await call('openTable', reading, { signal, onProgress: setProgress })), reading };
    },
    enabled: table.source !== undefined,
    staleTime: Infinity,
    gcTime: 0,
    // A thread holds one reading, so a large table's old rows could not be scrolled meanwhile.
    placeholderData: table.large ? undefined : keepPreviousData,
  });
  const { id } = table;
  // The sheet is recorded at once, so that the table stays with it when sheets are added or reordered.
  const detectedSheet = query.isPlaceholderData ? undefined : query.data?.settings.sheet;
  useEffect(() => {
    if (detectedSheet === undefined || table.settings.sheet !== undefined) return;
    const settings = { ...table.settings, sheet: detectedSheet };
    call('correctTable', { game, table: table.id, settings }).then(() => refreshQueries(game), reportError);
  }, [game, table, detectedSheet]);
  useEffect(() => {
    holders.set(id, (holders.get(id) ?? 0) + 1);
    return () => {
      holders.set(id, holders.get(id)! - 1);
      if (holders.get(id) === 0) void call('closeTable', { game, table: id });
    };
  }, [game, id]);
  return { query, progress, cancel: () => opening.current?.abort() };
}
