import '../messages/compiled/state.ts';
export { SlotkeeperError } from '../errors.ts';
export { LoopError } from './chain.ts';
export { checkDefinitions, parseDefinitions } from './check.ts';
export type {
  Action,
  Condition,
  Definitions,
  GroupDefinition,
  Scalar,
  StatusDefinition,
  StatusName,
  TriggerDefinition,
} from './definitions.ts';
export { inspectState, type ExplainedTrigger, type Inspection } from './inspect.ts';
export type { GroupKey, StatusId, StatusValue } from './names.ts';
export { SaveEvents, type Loaded, type SaveOptions, type SlotStore } from './save-events.ts';
export type { SavedState, Stray } from './saved.ts';
export { StoryState, type Change, type LoadReport } from './story-state.ts';
export type { System } from './systems.ts';
