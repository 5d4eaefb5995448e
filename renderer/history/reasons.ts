import {
  ArrowUpFromLine,
  Copy,
  FileInput,
  Gamepad2,
  Pencil,
  Plus,
  RotateCcw,
  Tag,
  Undo2,
  type LucideIcon,
} from 'lucide-react';
import { msg, type Text } from '../../shared/messages/text.ts';
import type { Reason } from '../../shared/model.ts';

export const reasons: Record<Reason, { label: Text; icon: LucideIcon }> = {
  create: { label: msg('Created'), icon: Plus },
  save: { label: msg('Game save'), icon: Gamepad2 },
  edit: { label: msg('Edit'), icon: Pencil },
  restore: { label: msg('Restore'), icon: Undo2 },
  import: { label: msg('Import'), icon: FileInput },
  migrate: { label: msg('Migration'), icon: ArrowUpFromLine },
  duplicate: { label: msg('Copied from a slot'), icon: Copy },
  reset: { label: msg('Reset to the template'), icon: RotateCcw },
  details: { label: msg('Details changed'), icon: Tag },
};
