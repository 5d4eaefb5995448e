import { loadCatalog } from '../shared/messages/load.ts';

await loadCatalog('zh');
