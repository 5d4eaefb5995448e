import type { Text } from '../messages/text.ts';

/** Something wrong with definitions or saved values, and where it is in them. */
export interface ValidationError {
  path: (string | number)[];
  text: Text;
}
