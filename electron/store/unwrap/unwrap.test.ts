import { execFileSync, spawnSync } from 'node:child_process';
import { createHash, pbkdf2Sync, createCipheriv } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { constants, deflateSync, gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { samples, createTempDirectory } from '../../../testing/directories.ts';
import { noise } from '../testing/contents.ts';
import { deflateCodec } from './codecs/deflate.ts';
import { rebuildBytes } from './rebuild.ts';
import { unwrapBytes } from './unwrap.ts';

const MAX_CONTENT_BYTES = 32 * 1024 * 1024;
const fixtureDirectory = join(import.meta.dirname, 'fixtures');
const readFixture = (name) => readFileSync(join(fixtureDirectory, name));
/** Each name starts with the runtime whose own libraries wrote the file. */
const FIXTURE_NAMES = readdirSync(fixtureDirectory)
  .filter((name) => name.endsWith('.bin'))
  .map((name) => basename(name, '.bin'));
const PLAINTEXT = readFixture('python-raw-deflate.content');

/** Returns the content, after checking that it rebuilds `bytes`. */
function unwrapAndVerify(bytes, maxContentBytes = MAX_CONTENT_BYTES) {
  const unwrapped = unwrapBytes(bytes, maxContentBytes);
  if (!unwrapped) return undefined;
  expect(Buffer.compare(rebuildBytes(unwrapped.content, unwrapped.recipe), bytes)).toBe(0);
  expect(unwrapped.content.length).toBeLessThanOrEqual(maxContentBytes);
  return Buffer.from(unwrapped.content);
}

describe('the stored format', () => {
  test.each(FIXTURE_NAMES)('a stored recipe still rebuilds %s', (name) => {
    const rebuilt = rebuildBytes(readFixture(`${name}.content`), readFixture(`${name}.recipe`));
    expect(rebuilt).toEqual(readFixture(`${name}.bin`));
  });

  test('every deflate setting gives the pinned bytes, over several blocks and windows', () => {
    const input = gunzipSync(readFixture('deflate-input.gz'));
    const expectedDigests = JSON.parse(readFixture('deflate-digests.json').toString());
    const computeDigest = (parameters) =>
      createHash('sha256')
        .update(deflateCodec.encode(input, Buffer.from(parameters, 'hex')))
        .digest('hex');
    const digests = Object.keys(expectedDigests).map((parameters) => [parameters, computeDigest(parameters)]);
    expect(digests).toHaveLength(72);
    expect(Object.fromEntries(digests)).toEqual(expectedDigests);
  });

  test.each([
    ['an unknown version', '02010100', /version 2/],
    ['an unknown codec', '017f00', /unknown codec 127/],
    ['a missing end', '010101', /recipe is truncated/],
    ['more content than exists', '01010200', /content is truncated/],
    ['trailing bytes', '0101010000', /recipe has 1 unused bytes/],
    ['an empty range', '01010000', /empty range/],
    ['an invalid level', '0102030a080001010000', /Invalid deflate parameters/],
    ['unbounded nesting', `01${'0600'.repeat(9)}0101${'00'.repeat(10)}`, /nests more than 8/],
  ])('a recipe with %s is rejected', (_, recipe, message) => {
    expect(() => rebuildBytes(Buffer.of(1), Buffer.from(recipe, 'hex'))).toThrow(message);
  });
});

describe('unwrapping', () => {
  test.each(FIXTURE_NAMES)('reaches the plaintext of %s', (name) => {
    expect(unwrapAndVerify(readFixture(`${name}.bin`)).includes('{"hero":"Ada 艾达","gold":120')).toBe(true);
  });

  test('keeps a region in chunk order when the game moves its chunks', () => {
    const region = Buffer.concat([readFixture('java-region.bin')], 6 * 4096);
    const listChunks = (bytes) =>
      unwrapAndVerify(bytes)
        .toString('latin1')
        .match(/chunk \d/g);
    const moved = Buffer.from(region);
    region.copy(moved, 2 * 4096, 5 * 4096, 6 * 4096);
    region.copy(moved, 5 * 4096, 2 * 4096, 3 * 4096);
    moved.writeUIntBE(5, 4 * 40, 3);
    moved.writeUIntBE(2, 4 * 3, 3);
    // Chunk 1 lies in a sector that the location table no longer names.
    expect(listChunks(region)).toEqual(['chunk 3', 'chunk 2', 'chunk 0', 'chunk 1']);
    expect(listChunks(moved)).toEqual(listChunks(region));
  });

  test.each([
    ['plain text', PLAINTEXT],
    ['random bytes', noise(200_000)],
    ['hexadecimal digits', Buffer.from(noise(500).toString('hex'))],
    ['an empty file', Buffer.alloc(0)],
    ['a truncated stream', gzipSync(PLAINTEXT).subarray(0, -20)],
    ['a stream that no setting reproduces', gzipSync(PLAINTEXT, { strategy: constants.Z_HUFFMAN_ONLY })],
  ])('leaves %s as it is', (_, bytes) => {
    expect(unwrapAndVerify(bytes)).toBeUndefined();
  });

  test("decrypts under a published password, and never under a user's own", () => {
    const encrypt = (password) => {
      const iv = noise(16);
      const cipher = createCipheriv('aes-128-cbc', pbkdf2Sync(password, iv, 100, 16, 'sha1'), iv);
      return Buffer.concat([iv, cipher.update(PLAINTEXT), cipher.final()]);
    };
    expect(unwrapAndVerify(encrypt('lcslime14a5')).includes(PLAINTEXT)).toBe(true);
    expect(unwrapAndVerify(encrypt('my own secret'))).toBeUndefined();
  });

  test('unwraps the streams that fit in maxContentBytes, and keeps the others', () => {
    const streams = [1, 2, 3].map((fill) => deflateSync(Buffer.alloc(100_000, fill)));
    const content = unwrapAndVerify(Buffer.concat(streams), 250_000);
    expect(content.includes(Buffer.alloc(100_000, 2))).toBe(true);
    expect(content.includes(streams[2])).toBe(true);
    expect(unwrapAndVerify(gzipSync(Buffer.alloc(20_000_000)), 1_000_000)).toBeUndefined();
  });

  test('stops at the nesting limit', () => {
    let bytes = PLAINTEXT;
    for (let depth = 0; depth < 9; depth++) bytes = Buffer.from(bytes.toString('base64'));
    expect(unwrapAndVerify(bytes).toString()).toBe(PLAINTEXT.toString('base64'));
  });

  test('rebuilds corrupt, truncated and concatenated files exactly', () => {
    const file = fc.constantFrom(...FIXTURE_NAMES).map((name) => readFixture(`${name}.bin`));
    const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 3 });
    const property = fc.property(
      fc.array(file, { minLength: 1, maxLength: 2 }),
      changes,
      fc.nat(40),
      (files, edits, cut) => {
        const bytes = Buffer.concat(files);
        for (const [offset, byte] of edits) bytes[offset % bytes.length] = byte;
        unwrapAndVerify(bytes.subarray(0, bytes.length - cut));
      },
    );
    fc.assert(property, { numRuns: 300 });
  });
});

describe('real saves', { tags: 'real-saves' }, () => {
  test.each([
    ['games/wrapped/hollow-knight/user1.dat', '{"playerData":'],
    ['games/wrapped/slay-the-spire/WATCHER.autosave', '"current_health"'],
    ['games/es3/lethal-company/LCSaveFile1', '"__type"'],
    ['games/lua/balatro/1/save.jkr', 'return {'],
    ['games/unreal/palworld/LocalData.sav', 'GVAS'],
    ['games/renpy/week/game/saves/1-1-LT1.save', 'renpy.'],
    ['games/minecraft/saves/World 1.18/region/r.-1.2.mca', 'DataVersion'],
    ['samples/rpgmaker-mv/wulala/file1.rpgsave', '"Game_System"'],
    ['samples/rpgmaker-mz/quiteweird/file1.rmmzsave', '"Game_System"'],
  ])('%s unwraps to its plaintext', (path, expectedText) => {
    expect(unwrapAndVerify(readFileSync(join(samples, '..', path))).includes(expectedText)).toBe(true);
  });

  test.skipIf(spawnSync('xz', ['--version']).error)("Satisfactory's chunks are all unwrapped", () => {
    const directory = createTempDirectory();
    execFileSync('tar', ['-xf', join(samples, '../playthroughs/satisfactory.tar.xz'), '-C', directory]);
    const [name] = readdirSync(join(directory, '000'));
    expect(unwrapAndVerify(readFileSync(join(directory, '000', name)))).toHaveLength(10_056_660);
  });
});
