// What runs with or without the window: the guard, its tray icon, notifications and hotkeys.
import { app } from 'electron';
import { describeGuard, describeLoss, getIssueDestination } from '../../shared/guard.ts';
import type { Destination, GameIssue, GuardEvent, Guarding, GuardState } from '../../shared/guard.ts';
import { compareSeverity } from '../../shared/health.ts';
import { DEFAULT_HOTKEYS } from '../../shared/hotkeys.ts';
import { formatText } from '../../shared/messages/format.ts';
import type { Language } from '../../shared/messages/languages.ts';
import { joinSentences, msg, prefixText, verbatim, type Text } from '../../shared/messages/text.ts';
import { RuntimeThread } from '../runtime/thread.ts';
import { Hotkeys } from './hotkeys.ts';
import { getPreferredLanguage } from './language.ts';
import { startsAtLogin } from './login.ts';
import { downloadManifest } from './manifest-download.ts';
import { showNotification, type Notice } from './notifications.ts';
import type { PreferencesFile } from './preferences.ts';
import { GuardTray } from './tray.ts';
import type { MainWindow } from './window.ts';

interface Settings {
  home: string;
  /** The built `runtime/worker.ts`. */
  worker: URL;
  passwords: ReadonlyMap<string, string>;
  preferences: PreferencesFile;
  window: MainWindow;
}

const APP = verbatim('Slotkeeper');
/** The home page has the rest. */
const MAX_TRAY_ISSUES = 5;

export class Background {
  readonly guard: RuntimeThread;
  readonly #hotkeys = new Hotkeys((hotkey) => this.guard.runCheckpointAction(hotkey));
  readonly #tray: GuardTray;
  #issues: GameIssue[] = [];
  /** The user is typing a new hotkey, which the old ones must not catch. */
  #recording = false;
  /** The last notification that the system did not show. The tray shows it until the window is focused. */
  #failedNotice?: Notice;
  #failingGames: string[] = [];

  constructor(private readonly settings: Settings) {
    const { home, worker, passwords, window } = settings;
    this.guard = new RuntimeThread(worker, home, passwords, (event) => this.#receive(event));
    this.#tray = new GuardTray({
      open: () => window.show(this.#needsAttention ? { page: 'home' } : undefined),
      pause: (paused) => this.guard.refresh(paused),
      act: (action) => this.guard.runCheckpointAction(action),
    });
    this.update();
  }

  get #needsAttention(): boolean {
    return this.#issues.length > 0 || Object.keys(this.guard.state.troubles).length > 0;
  }

  get state(): Guarding {
    return { ...this.guard.state, atLogin: startsAtLogin(), refused: this.#hotkeys.refused };
  }

  /** After a change of state or of the preferences. */
  update({ recording = this.#recording, seen = false } = {}): void {
    const { preferences, window } = this.settings;
    this.#recording = recording;
    if (seen) this.#failedNotice = undefined;
    const hasHotkeys = this.guard.state.games > 0 && !recording;
    this.#hotkeys.update(hasHotkeys ? { ...DEFAULT_HOTKEYS, ...preferences.values.hotkeys } : undefined);
    const language = getPreferredLanguage(preferences);
    const notices = [this.#failedNotice ?? [], this.#getIssueNotices(language)].flat();
    this.#tray.show(this.guard.state, this.#needsAttention, language, notices);
    window.send({ type: 'guard' });
  }

  #getIssueNotices(language: Language): Notice[] {
    return this.#issues.slice(0, MAX_TRAY_ISSUES).map(({ game, gameName, issue }) => ({
      title: gameName ?? formatText(APP),
      body: formatText(issue.text, language),
      onClick: () => this.settings.window.show(getIssueDestination(game, issue)),
    }));
  }

  #updateIssues(issues: GameIssue[]): void {
    this.#issues = issues.toSorted((a, b) => compareSeverity(a.issue, b.issue));
    this.update();
  }

  #notifyOfIssue({ game, gameName, issue }: GameIssue): void {
    if (this.settings.preferences.values.notifications === false) return;
    const title = gameName ? verbatim(gameName) : APP;
    this.#showNotification(`${issue.kind} ${game}`, title, issue.text, getIssueDestination(game, issue));
  }

  #showNotification(subject: string, title: Text, body: Text, destination?: Destination): void {
    const language = getPreferredLanguage(this.settings.preferences);
    const onClick = () => this.settings.window.show(destination);
    const notice = { title: formatText(title, language), body: formatText(body, language), onClick };
    showNotification(subject, notice, () => {
      this.#failedNotice = notice;
      app.dock?.bounce();
      this.update();
    });
  }

  #receive(event: GuardEvent): void {
    const { window } = this.settings;
    if (event.type === 'state') this.#updateState(event.state);
    else if (event.type === 'issues') this.#updateIssues(event.issues);
    else if (event.type === 'new-issue') this.#notifyOfIssue(event);
    else if (event.type === 'changed') window.send(event);
    else if (event.type === 'job-failed') this.reportJobFailure(event);
    else if (event.type === 'new-games') this.#announce(event);
    else if (event.type === 'manifest-due') void this.#refreshManifest();
    else if (event.type === 'overview') window.send({ type: 'guard' });
    else if (event.type === 'findings') this.#warn(event);
    else if (event.type === 'backup') this.#notifyOfChanges(event);
    else if (event.type === 'done') {
      if (window.isFocused) window.send(event);
      else
        this.#showNotification(
          'checkpoint',
          APP,
          event.text,
          event.game ? { game: event.game, page: 'history' } : undefined,
        );
    } else {
      const name = event.name ?? APP;
      // A full disk troubles every game at once.
      const title = msg('{name} is not guarded', { name });
      const problem = { ...event.problem, text: prefixText(title, event.problem.text) };
      if (window.isFocused) window.send({ type: 'trouble', problem, cause: event.game });
      else this.#showNotification('trouble', title, event.problem.text, { page: 'home' });
    }
  }

  reportJobFailure({ name, problem }: Extract<GuardEvent, { type: 'job-failed' }>): void {
    const text = name ? prefixText(name, problem.text) : problem.text;
    this.settings.window.send({ type: 'trouble', problem: { ...problem, text } });
  }

  /** The stored list serves while the computer is offline, and "Where to look" shows its age. */
  async #refreshManifest(): Promise<void> {
    await downloadManifest(this.settings.home).catch(() => {});
    this.guard.searchForGames();
  }

  #updateState({ troubles }: GuardState): void {
    for (const cause of this.#failingGames)
      if (!troubles[cause]) this.settings.window.send({ type: 'resolved', cause });
    this.#failingGames = Object.keys(troubles);
    this.update();
  }

  #warn({ game, name, findings }: Extract<GuardEvent, { type: 'findings' }>): void {
    const { window, preferences } = this.settings;
    const [first, ...more] = findings.filter(describeLoss);
    const loss = first && describeLoss(first);
    if (!loss) return;
    const others =
      more.length > 0
        ? msg('{moreCount, plural, one {# more is} other {# more are}} affected.', { moreCount: more.length })
        : undefined;
    const way =
      first.kind === 'damaged' && first.lastGood === undefined
        ? msg('Click to see its history.')
        : msg('The earlier version is safe: click to recover it.');
    const body = joinSentences(loss, others, way);
    const destination = {
      game,
      slot: first.kind === 'deleted' || first.wiped ? undefined : first.slot,
      page: 'slots',
    } as const;
    if (preferences.values.notifications !== false) this.#showNotification(game, verbatim(name), body, destination);
    if (!window.isFocused) window.openNextAt(destination);
  }

  #notifyOfChanges({ changes: [first] }: Extract<GuardEvent, { type: 'backup' }>): void {
    const { window, preferences } = this.settings;
    window.send({ type: 'guard' });
    if (!first || window.isFocused || preferences.values.notifications === false) return;
    const body =
      first.change.kind === 'conflict'
        ? msg('A slot was changed on two computers. Click to choose.')
        : msg('Another computer has changed its saves. Click to see them.');
    this.#showNotification('backup', verbatim(first.name), body, { page: 'backup' });
  }

  #announce({ offered, protected: guarded }: Extract<GuardEvent, { type: 'new-games' }>): void {
    const all = [...offered, ...guarded];
    this.guard.refresh();
    this.settings.window.send({ type: 'guard' });
    if (all.length === 0) return;
    const names = all.slice(0, 3).join(', ') + (all.length > 3 ? ', …' : '');
    const body =
      offered.length > 0 ? msg('{names}. Click to protect them.', { names }) : msg('Now guarding {names}.', { names });
    this.#showNotification('new-games', msg('New games were found'), body, {
      page: offered.length > 0 ? 'find' : 'home',
    });
  }

  /** The first time that the window closes and the app stays. */
  sayStillRunning(): void {
    const { preferences } = this.settings;
    this.update({ recording: false });
    if (preferences.values.toldOfBackground) return;
    preferences.update({ toldOfBackground: true });
    this.#showNotification(
      'background',
      describeGuard(this.guard.state),
      msg(
        'Slotkeeper keeps running without its window. To get back in or to quit, use its tray icon or start it again.',
      ),
    );
  }
}
