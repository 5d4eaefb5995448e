/** The last write for each store's folder, shared by all who opened it in this thread. */
const tails = new Map<string, Promise<unknown>>();

/** Runs `work` after all that was queued for the folder before. */
export function enqueueWork<Result>(root: string, work: () => Promise<Result>): Promise<Result> {
  const result = waitForQueue(root).then(work);
  const forget = () => tails.get(root) === tail && tails.delete(root);
  const tail: Promise<unknown> = result.then(forget, forget);
  tails.set(root, tail);
  return result;
}

export function waitForQueue(root: string): Promise<unknown> {
  return tails.get(root) ?? Promise.resolve();
}

let lastTime = 0;

/** Now, but never the same millisecond twice, so that quick saves sort in their order. */
export function timeOfCall(): number {
  const now = Date.now();
  return (lastTime = now <= lastTime && lastTime - now < 1000 ? lastTime + 1 : now);
}
