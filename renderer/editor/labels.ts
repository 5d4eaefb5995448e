// The general words among the names of types. A game's own, such as `Weapon`, stay as they are.
import { getTypeLabel } from '../../shared/values/type-names.ts';
import { say } from '../app/words.ts';

export function typeLabel(type: string): string {
  return say(getTypeLabel(type));
}
