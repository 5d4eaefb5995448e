// Corrections travel rule by rule. Each rule counts its changes, and is in force while that count is odd.
import { z } from 'zod';
import { NO_CORRECTIONS, type Corrections } from '../../shared/corrections.ts';

const LISTS = ['split', 'leftOut', 'takenIn'] as const;

/** The list, the path, the slot that it is joined to or else nothing, and the count. */
export const rulesSchema = z
  .array(z.tuple([z.enum(['joined', ...LISTS]), z.string().min(1).max(4096), z.string().max(4096), z.int().min(1)]))
  .max(10_000);

export type Rules = z.infer<typeof rulesSchema>;

const keyOf = (rule: Rules[number]) => JSON.stringify(rule.slice(0, 3));
const isInForce = ([, , , changes]: Rules[number]) => changes % 2 === 1;

function rulesOf(corrections: Corrections): Rules {
  return [
    ...corrections.joined.flatMap(({ slot, paths }) => paths.map((path): Rules[number] => ['joined', path, slot, 1])),
    ...LISTS.flatMap((list) => corrections[list].map((path): Rules[number] => [list, path, '', 1])),
  ];
}

function correctionsOf(rules: Rules): Corrections {
  const corrections: Corrections = { joined: [], split: [], leftOut: [], takenIn: [] };
  for (const [list, path, slot] of rules) {
    if (list !== 'joined') corrections[list].push(path);
    else if (!corrections.joined.find((one) => one.slot === slot)?.paths.push(path))
      corrections.joined.push({ slot, paths: [path] });
  }
  return corrections;
}

/** `sent` is what this computer said last. `corrections` is absent where the other computers change nothing. */
export function mergeCorrections(own = NO_CORRECTIONS, sent: Rules, theirs: Rules) {
  const here = new Map(rulesOf(own).map((rule) => [keyOf(rule), rule]));
  const counted = sent.map((rule): Rules[number] => {
    const [list, path, slot, changes] = rule;
    return [list, path, slot, changes + Number(isInForce(rule) !== here.has(keyOf(rule)))];
  });
  const all = [...here.values(), ...counted, ...theirs].sort((a, b) => a[3] - b[3]);
  const latest = new Map(all.map((rule) => [keyOf(rule), rule]));
  const rules = [...latest].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, rule]) => rule);
  const inForce = rules.filter(isInForce);
  const isSame = inForce.length === here.size && inForce.every((rule) => here.has(keyOf(rule)));
  return { rules, corrections: isSame ? undefined : correctionsOf(inForce) };
}
