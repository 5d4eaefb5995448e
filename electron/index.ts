import '../shared/messages/compiled/node.ts';
export * from '../shared/saves/library/index.ts';
export { openSaves, type Saves } from './library/disk-saves.ts';
