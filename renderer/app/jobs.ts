import type { Args, Name, Result } from '../../shared/ipc/index.ts';
import { dismissToast, showToast, updateToast } from '../ui/toasts.ts';
import { call, type JobOptions } from './bridge.ts';
import { t } from './words.ts';

/** Milliseconds. Work that is done sooner shows no progress. */
const PATIENCE = 400;

/** Work that may take long, with progress and Cancel. `controller` lets the caller cancel too. */
export async function showJob<Done>(
  text: string,
  work: (job: JobOptions) => Promise<Done>,
  controller = new AbortController(),
): Promise<Done> {
  const action = { label: t('Cancel'), run: () => controller.abort() };
  let shown: number | undefined;
  const timer = setTimeout(() => (shown = showToast({ text, action, working: true })), PATIENCE);
  try {
    return await work({
      signal: controller.signal,
      onProgress: (progress) => shown !== undefined && updateToast(shown, { progress }),
    });
  } finally {
    clearTimeout(timer);
    if (shown !== undefined) dismissToast(shown);
  }
}

export function runJob<N extends Name>(
  text: string,
  name: N,
  args: Args<N>,
  controller?: AbortController,
): Promise<Result<N>> {
  return showJob(text, (job) => call(name, args, job), controller);
}
