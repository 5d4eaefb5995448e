// First rows of each binary format at 10 and 100 MB, against JSON.parse of the same values, and NBT against
// prismarine-nbt. Ruby, Python and sqlite3 write their own files. Arguments choose formats.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import nbt from 'prismarine-nbt';
import { storeVar, variant } from '../electron/formats/godot-var/testing/variants.ts';
import { unreal } from '../electron/formats/gvas/testing/saves.ts';
import { open, showRows } from './first-rows.ts';
import { heading, race, report, createScratchDirectory } from './measure.ts';

const MB = 1024 * 1024;
const folder = createScratchDirectory();

/** So many items are made, and then repeated. */
const ITEMS = 1000;
const items = Array.from({ length: ITEMS }, (_, id) => ({
  id,
  name: `Iron sword ${id}`,
  position: { x: id + 0.5, y: (id % 64) + 0.25, z: id * 3 + 0.75 },
  worn: id % 3 === 0,
}));
const repeated = (bytes, times) => Buffer.alloc(bytes.length * times, bytes);
const json = (times) => Buffer.from(`{"items":[${Array(times).fill(JSON.stringify(items).slice(1, -1))}]}`);

function run(program, ...args) {
  const [input, output] = [join(folder, 'items.json'), join(folder, 'save')];
  writeFileSync(input, JSON.stringify(items));
  rmSync(output, { force: true });
  execFileSync(
    program,
    args.map((text) =>
      text
        .replace('INPUT', JSON.stringify(input))
        .replace('OUTPUT', program === 'sqlite3' ? output : JSON.stringify(output)),
    ),
  );
  return readFileSync(output);
}

/** Each writes the items so many times over. */
const writers = {
  NBT(times) {
    const tags = items.map(({ id, name, position, worn }) => ({
      id: nbt.int(id),
      name: nbt.string(name),
      position: nbt.comp(
        Object.fromEntries(Object.entries(position).map(([axis, value]) => [axis, nbt.double(value)])),
      ),
      worn: nbt.byte(Number(worn)),
    }));
    const once = nbt.writeUncompressed(nbt.comp({ items: nbt.list(nbt.comp(tags)) }, ''));
    once.writeInt32BE(ITEMS * times, 12);
    return Buffer.concat([once.subarray(0, 16), repeated(once.subarray(16, -1), times), Buffer.of(0)]);
  },
  GVAS(times) {
    const { file, structs, fields, tagged, struct, int, string, bool } = unreal(5, 3);
    const vector = (position) =>
      tagged('position', struct('Vector'), Buffer.from(Float64Array.from(Object.values(position)).buffer));
    const once = items.map((item) =>
      fields(int('id', item.id), string('name', item.name), vector(item.position), bool('worn', item.worn)),
    );
    return file(structs('items', 'Item', Array(times).fill(once).flat()));
  },
  store_var(times) {
    const head = Buffer.from(Int32Array.of(28, ITEMS * times).buffer);
    return storeVar({ items: Buffer.concat([head, repeated(Buffer.concat(items.map(variant)), times)]) });
  },
  Marshal: (times) =>
    run(
      'ruby',
      '-rjson',
      '-e',
      `text = File.read(INPUT); GC.disable; File.binwrite(OUTPUT, Marshal.dump({ items: ${times}.times.flat_map { JSON.parse(text, symbolize_names: true) } }))`,
    ),
  pickle: (times) =>
    run(
      'python3',
      '-c',
      `import gc, json, pickle; gc.disable(); text = open(INPUT).read()[1:-1]; pickle.dump({'items': json.loads('[' + ','.join([text] * ${times}) + ']')}, open(OUTPUT, 'wb'), 5)`,
    ),
  SQLite: (times) =>
    run(
      'sqlite3',
      'OUTPUT',
      `CREATE TABLE items AS SELECT value % 1000 id, 'Iron sword ' || (value % 1000) name, value % 1000 + 0.5 x, value % 64 + 0.25 y, value % 1000 * 3 + 0.75 z, value % 3 = 0 worn FROM generate_series(0, ${ITEMS * times - 1})`,
    ),
};

heading('Binary formats: first rows');
for (const format of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(writers)) {
  const bytesPerTime = writers[format](10).length / 10;
  const ours = [];
  for (const megabytes of [10, 100]) {
    const times = Math.round((megabytes * MB) / bytesPerTime);
    const [bytes, text] = [writers[format](times), format === 'NBT' ? undefined : json(times)];
    const peer = text
      ? () => JSON.parse(text.toString())
      : () => nbt.parseUncompressed(bytes, 'big', { noArraySizeCheck: true });
    const rounds = megabytes === 10 ? { warmUp: 1, runs: 3 } : { warmUp: 0, runs: 1 };
    const result = await race({ ours: () => showRows(open(bytes).root), peer }, rounds);
    report(`${format}, ${megabytes} MB`, {
      ours: ours[ours.push(result.ours.median) - 1],
      peer: result.peer.median,
      peerName: text ? 'JSON.parse' : 'prismarine-nbt',
      atMost: text ? 3 : 1,
    });
    globalThis.gc?.();
  }
  report(`${format}, ten times the size`, { ours: ours[1], peer: ours[0], peerName: '10 MB', atMost: 15 });
}
