import type { SlotId } from './model.ts';

/** What a snapshot found. For `missing` and for a path in no slot, `slot` is empty and `name` is the path. */
export interface Finding {
  /** Also `SETTINGS` or `TEMPLATE`. */
  slot: SlotId;
  name: string;
  kind: 'saved' | 'damaged' | 'deleted' | 'shrunk' | 'rewound' | 'unreadable' | 'missing';
  version?: number;
  /** The version to go back to. */
  lastGood?: number;
  /** Of `missing`: the folder above is still there, so this is no disk that was unplugged. */
  wiped?: boolean;
}
