export { assertAcceptable, assertNotShared, bindGame, getBindingInfo, undoBinding } from './bind-game.ts';
export { findLinkTarget, linkDirectory } from './link-directory.ts';
export { checkStoreDirectory, listBoundPaths, planBinding } from './plan-binding.ts';
export { createSharedDirectoryTest } from './shared-directory.ts';
