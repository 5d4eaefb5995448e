// Importing Ludusavi's backups and settings.
import type { Text } from './messages/text.ts';

export interface LudusaviOffer {
  backupDirectories: string[];
  gameCount: number;
  /** The user has imported from it, or declined to. */
  isAnswered: boolean;
}

export interface ImportedGame {
  id: string;
  name: string;
  /** What this import added. */
  versionCount: number;
  backupCount: number;
  /** Whether any of its saves are on this computer now. */
  hasSaves: boolean;
}

export interface LudusaviImport {
  games: ImportedGame[];
  /** What could not be read or stored. A later import tries it again. */
  errors: Text[];
  /** What was left out or treated differently on purpose. */
  notes: Text[];
  isCancelled: boolean;
}
