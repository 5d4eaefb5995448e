export { DEFAULT_RETENTION } from '../../shared/saves/history/retention.ts';
export { fileSource, importedFile, isExport, readExport, writeStream, type ExportedSlot } from './export-file.ts';
export { findStore, isStoreDirectory } from './find.ts';
export { computeDigest, getComputerIdForHost, nodePlatform } from './platform.ts';
export { Store } from './store.ts';
export * from './types.ts';
