import { once } from 'node:events';
import type { Command } from 'commander';
import { withLocation, SlotkeeperError } from '../../shared/errors.ts';
import type { Finding } from '../../shared/game-status.ts';
import { describeLoss, type GuardEvent } from '../../shared/guard.ts';
import { msg, prefixText } from '../../shared/messages/text.ts';
import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';
import { isGuarded } from '../games/catalog/entry.ts';
import { killProcess } from '../runtime/task-thread.ts';
import { notifyOfEvent } from './desktop-notifications.ts';
import type { Options } from './game-command.ts';
import { loadCatalog } from './load-catalog.ts';
import { formatCount, localTime, print, toPrintable, printArray, printWarning } from './output.ts';
import { getEnvironmentPassword } from './password.ts';
import { warnOfBackup } from './sync-command.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export function addGuardCommands(program: Command): void {
  program
    .command('watch')
    .description('keep a version of every save of every listed game, until stopped')
    .option('--notify', 'show a desktop notification of each loss and sync conflict (Linux)')
    .action(watch);
}

/** In place of the handlers of `atomically`, which end the process at once. */
export function onSignal(handle: (signal: NodeJS.Signals) => void): void {
  for (const signal of SIGNALS) process.removeAllListeners(signal).on(signal, () => handle(signal));
}

export function getPasswords(entries: CatalogEntry[]): Map<string, string> {
  const password = getEnvironmentPassword();
  return new Map(password ? entries.map(({ id }) => [id, password]) : []);
}

export const warnOfError = (name: string, error: unknown) => printWarning(withLocation(name, error).text);
export const withVersions = (findings: Finding[]) =>
  findings.filter(({ kind, version }) => version && kind !== 'deleted');

/** Names on the standard error what a snapshot found wrong. */
function warnOfLosses(name: string, findings: Finding[]): void {
  for (const finding of findings) {
    const { kind, name: what } = finding;
    const text =
      describeLoss(finding) ??
      (kind === 'missing' ? msg('{what} is missing.', { what }) : undefined) ??
      (kind === 'unreadable' ? msg('“{what}” cannot be read.', { what }) : undefined);
    if (text) warnOfError(name, new SlotkeeperError(kind, text));
  }
}

export function warnOfEvent(catalog: Catalog, event: GuardEvent): void {
  if (event.type === 'findings') warnOfLosses(event.name, event.findings);
  if (event.type === 'new-issue') printWarning(prefixText(event.gameName ?? catalog.home, event.issue.text));
  if (event.type === 'backup') warnOfBackup(event);
  if (event.type === 'trouble') printWarning(prefixText(event.name ?? catalog.home, event.problem.text));
  if (event.type === 'job-failed') printWarning(prefixText(event.name ?? 'scan', event.problem.text));
  if (event.type !== 'new-games') return;
  for (const name of event.protected) printWarning(msg('Now guarding {name}.', { name }));
  for (const name of event.offered) printWarning(msg('Found {name}. "slotkeeper scan --add" protects it.', { name }));
}

/** Undefined if it failed, which has been reported. */
export async function snapshotGame(
  catalog: Catalog,
  entry: CatalogEntry,
  signal?: AbortSignal,
): Promise<Finding[] | undefined> {
  const { snapshotAndCheck } = await import('../games/health/overview.ts');
  try {
    const findings = await snapshotAndCheck(catalog, entry, { password: getEnvironmentPassword(), signal });
    warnOfLosses(entry.name, findings);
    return findings;
  } catch (error) {
    warnOfError(entry.name, error);
    return undefined;
  }
}

export async function snapshotAll({ json }: Options): Promise<void> {
  const catalog = await loadCatalog();
  const kept: { id: string; name: string; slots: string[] }[] = [];
  for (const entry of (await catalog.list()).filter(isGuarded)) {
    const findings = await snapshotGame(catalog, entry);
    if (findings) kept.push({ id: entry.id, name: entry.name, slots: withVersions(findings).map(({ slot }) => slot) });
    if (!findings || findings.some(({ kind }) => kind === 'unreadable')) process.exitCode = 1;
  }
  if (json) return printArray(kept.map((game) => JSON.stringify(game)));
  const changed = kept.filter(({ slots }) => slots.length > 0);
  for (const { name, slots } of changed) print(toPrintable(`${name}: kept a new version of ${slots.join(', ')}.`));
  print(`Looked at ${formatCount(kept.length, 'game')}: ${changed.length} had changed.`);
}

function printVersions({ game, name, findings }: Extract<GuardEvent, { type: 'findings' }>, json?: boolean): void {
  for (const { slot, version, kind } of withVersions(findings)) {
    const line = { time: new Date(), game, name, slot, version, kind };
    print(json ? JSON.stringify(line) : toPrintable(`${localTime(Date.now())}  ${name}  ${slot}  version ${version}`));
  }
}

async function watch(this: Command): Promise<void> {
  const { json, notify } = this.optsWithGlobals<Options & { notify?: boolean }>();
  const stopping = new AbortController();
  const stopped = once(stopping.signal, 'abort');
  const catalog = await loadCatalog();
  const { Runtime } = await import('../runtime/runtime.ts');

  onSignal(() => stopping.abort());
  const onEvent = (event: GuardEvent) => {
    if (event.type === 'findings') printVersions(event, json);
    warnOfEvent(catalog, event);
    if (notify) notifyOfEvent(event).catch((error: unknown) => warnOfError('--notify', error));
  };
  const runtime = new Runtime(catalog, onEvent, { downloadsManifest: true });
  const entries = await catalog.list();
  const gameCount = entries.filter(isGuarded).length;
  void runtime.refresh({ passwords: getPasswords(entries) }).then(() => {
    if (stopping.signal.aborted) return;
    printWarning(msg('Guarding {gameCount, plural, one {# game} other {# games}}. Ctrl+C stops.', { gameCount }));
    runtime.searchForGames();
  });
  await stopped;
  if (!(await runtime.close())) killProcess();
}
