// A slot's clock stops when that slot is not saved for 30 minutes. So with three autosaves in rotation, 15 minutes
// apart, every version looks both recent and like the end of a play session. The saves of all slots show otherwise.
import { RECENT, SESSION_GAP } from './retention.ts';

/**
 * A finished session with one save has no measurable length. Were it to count as zero, every version of a game that
 * saves only on quitting would stay recent forever, and a full disk would refuse all of its new saves.
 */
const SINGLE_SAVE_SESSION_MS = 0.6 * RECENT;

export class GameClock {
  readonly #sessionIndexes = new Map<number, number>();
  readonly #playedTimes = new Map<number, number>();
  #totalPlayedTime = 0;

  constructor(saveTimes: readonly number[]) {
    let [sessionIndex, sessionSaveCount, previousTime] = [0, 0, -Infinity];
    for (const time of saveTimes.toSorted((a, b) => a - b)) {
      if (time - previousTime > SESSION_GAP) {
        if (sessionSaveCount === 1) this.#addPlayedTime(previousTime, SINGLE_SAVE_SESSION_MS);
        sessionIndex++;
        sessionSaveCount = 0;
      } else this.#totalPlayedTime += time - previousTime;
      sessionSaveCount++;
      this.#sessionIndexes.set(time, sessionIndex);
      this.#playedTimes.set(time, this.#totalPlayedTime);
      previousTime = time;
    }
  }

  /** The play precedes the save at `saveTime`, so it ages only the earlier saves. */
  #addPlayedTime(saveTime: number, durationMs: number): void {
    this.#totalPlayedTime += durationMs;
    this.#playedTimes.set(saveTime, this.#totalPlayedTime);
  }

  isRecent(saveTime: number): boolean {
    return this.#totalPlayedTime - (this.#playedTimes.get(saveTime) ?? Infinity) <= RECENT;
  }

  isSameSession(saveTime: number, laterSaveTime: number): boolean {
    return saveTime <= laterSaveTime && this.#sessionIndexes.get(saveTime) === this.#sessionIndexes.get(laterSaveTime);
  }
}
