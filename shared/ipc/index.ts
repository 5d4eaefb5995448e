import type { CommandId } from '../commands.ts';
import type { Problem } from '../errors.ts';
import type { GuardEvent } from '../guard.ts';
import type { Progress } from '../model.ts';
import { arrangeOperations } from './arrange.ts';
import { backupOperations } from './backup.ts';
import { bindingOperations } from './binding.ts';
import { desktopOperations } from './desktop.ts';
import { editorOperations } from './editor.ts';
import type { Grant } from './fields.ts';
import { fileOperations } from './files.ts';
import { gameOperations } from './games.ts';
import { historyOperations } from './history.ts';
import { homeOperations } from './home.ts';
import { linkOperations } from './link.ts';
import { ludusaviOperations } from './ludusavi.ts';
import { nameOperations } from './names.ts';
import type { ArgsOf, ResultOf } from './operation.ts';
import { parameterOperations } from './parameters.ts';
import { recoveryOperations } from './recovery.ts';
import { slotFieldOperations } from './slot-fields.ts';
import { slotOperations } from './slots.ts';
import { stateOperations } from './state.ts';
import { storageOperations } from './storage.ts';
import { tableOperations } from './tables.ts';
import { timelineOperations } from './timeline.ts';

/** These run in worker threads. */
export const serviceOperations = {
  ...gameOperations,
  ...slotOperations,
  ...slotFieldOperations,
  ...editorOperations,
  ...historyOperations,
  ...homeOperations,
  ...linkOperations,
  ...ludusaviOperations,
  ...recoveryOperations,
  ...timelineOperations,
  ...arrangeOperations,
  ...backupOperations,
  ...bindingOperations,
  ...fileOperations,
  ...nameOperations,
  ...parameterOperations,
  ...stateOperations,
  ...storageOperations,
  ...tableOperations,
};

export const operations = { ...serviceOperations, ...desktopOperations };

export type ServiceName = keyof typeof serviceOperations;
export type Name = keyof typeof operations;
export type Args<N extends Name> = ArgsOf<(typeof operations)[N]>;
export type Result<N extends Name> = ResultOf<(typeof operations)[N]>;

/** An error crosses as data, since Electron keeps only a thrown error's message. */
export type Reply<Value = unknown> = { value: Value; problem?: undefined } | { problem: Problem };

export type AppEvent =
  | { type: 'changed'; game: string }
  /** Work in the background failed, such as watching a game. */
  | { type: 'trouble'; problem: Problem; cause?: string }
  /** What failed under this `cause` has now succeeded. */
  | { type: 'resolved'; cause: string }
  | { type: 'progress'; job: string; progress: Progress }
  | { type: 'command'; command: CommandId }
  /** The guard's state, a game's overview or the list of games has changed. */
  | { type: 'guard' }
  | Extract<GuardEvent, { type: 'done' }>
  /** `takeDestination` has somewhere to go. */
  | { type: 'destination' }
  | { type: 'closing' };

/** All that the page can reach, as `window.slotkeeper`. */
export interface Bridge<DroppedFile> {
  call<N extends Name>(name: N, args: Args<N>, job?: string): Promise<Reply<Result<N>>>;
  /** Null for a file that is not on a disk. */
  grantDropped(file: DroppedFile): Promise<Reply<Grant | null>>;
  listen(listener: (event: AppEvent) => void): void;
}
