import { expect, onTestFinished } from 'vitest';
import { SlotkeeperError, toProblem } from '../../../shared/errors.ts';
import { Runtime } from '../runtime.ts';
import { createTasks } from '../tasks.ts';

/** A `TaskRunner` on the test's own thread. It clones what a real one would. */
export function createLocalRunner(catalog) {
  const tasks = createTasks(catalog);
  return {
    async call(name, args, signal = new AbortController().signal) {
      try {
        return structuredClone(await tasks[name](structuredClone(args), signal));
      } catch (error) {
        const { code, text } = toProblem(error);
        throw new SlotkeeperError(code, text);
      }
    },
    retain: () => () => {},
    close: async () => true,
  };
}

/** Resolves once the runtime has caught up, unless `waits` is false. */
export async function startRuntime(catalog, intervals = {}, { waits = true, onlyGame } = {}) {
  const events = [];
  const createRunner = () => createLocalRunner(catalog);
  const runtime = new Runtime(catalog, (event) => events.push(event), { intervals, createRunner, onlyGame });
  onTestFinished(async () => void (await runtime.close()));
  const started = runtime.refresh();
  if (waits) await started;
  const listFindings = () =>
    events.flatMap(({ name: game, findings = [] }) => findings.map((one) => ({ game, ...one })));
  return {
    runtime,
    events,
    listFindings,
    listErrors: () => events.filter(({ type }) => type === 'trouble'),
    waitForFinding: (expected) =>
      expect.poll(listFindings, { timeout: 30_000, interval: 20 }).toContainEqual(expect.objectContaining(expected)),
  };
}
