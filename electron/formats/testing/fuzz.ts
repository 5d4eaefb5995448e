// Opens and edits mutated copies of every fixture. It runs in a process of its own, which is capped from outside.
import assert from 'node:assert';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { formatText } from '../../../shared/messages/format.ts';
import { toPath } from '../../../shared/values/pointer.ts';
import '../../../testing/seed.ts';
import { openDocument, readDocument } from '../index.ts';
import { listLeaves } from './editing.ts';
import { mutate, mutations } from './mutations.ts';
import { fixtureSaves } from './saves.ts';

/** Processor time, so that a busy machine fails nothing. */
const MOST_SECONDS_A_FILE = 3;

/** An edit is made or refused, and never fails by accident. */
function tryEdits(document, leaves, pick) {
  const [[pointer], [, value]] = [leaves[pick % leaves.length], leaves[(pick >> 8) % leaves.length]];
  for (const op of ['set', 'remove']) {
    try {
      if (pointer || op === 'set') document.apply({ op, path: toPath(pointer), value }).bytes();
    } catch (error) {
      if (!(error instanceof SlotkeeperError)) throw error;
    }
  }
}

function check(name, bytes, options, pick) {
  const before = process.cpuUsage();
  const document = openDocument(name, bytes, options);
  if (document.unreadable) {
    assert.notEqual(document.unreadable.code, 'unexpected', formatText(document.unreadable.text));
    assert.ok(formatText(document.unreadable.text).includes(name));
  } else {
    const leaves = [...listLeaves(document.root)];
    if (leaves.length > 0) tryEdits(document, leaves, pick);
  }
  assert.ok(bytes.equals(document.bytes()));
  assert.ok(process.cpuUsage(before).user < MOST_SECONDS_A_FILE * 1e6, 'It took too long.');
}

const only = new RegExp(process.env.FUZZ ?? '');
for (const { name, bytes, options } of fixtureSaves.filter((save) => only.test(save.name))) {
  console.log(name);
  // A checksum or a cipher would turn nearly every mutation of the file away before it reached the format.
  const chained = readDocument(name, bytes, options);
  function mutated(changes, inside) {
    try {
      if (inside) return Buffer.from(chained.wrap(changes.reduce(mutate, Buffer.from(chained.content.bytes()))));
    } catch (error) {
      if (!(error instanceof SlotkeeperError)) throw error;
    }
    return changes.reduce(mutate, bytes);
  }
  await fc.assert(
    fc.asyncProperty(mutations, fc.boolean(), fc.noBias(fc.nat()), async (changes, inside, pick) => {
      check(name, mutated(changes, inside), options, pick);
      // zlib lets go of a failed stream only in the next turn.
      await setImmediate();
    }),
    { numRuns: Number(process.env.MUTATIONS ?? 100), endOnFailure: true },
  );
}
console.log(`Peak: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
