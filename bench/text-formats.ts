// The first rows of each text format and wrapper, against a parser of the same values. Arguments choose sizes in MB.
import { XMLParser } from 'fast-xml-parser';
import { inspectFile } from '../electron/formats/inspect.ts';
import { largeSaves } from '../electron/formats/testing/large-saves.ts';
import { largeTexts, largeWrapped } from '../electron/formats/testing/large-texts.ts';
import { formatText } from '../shared/messages/format.ts';
import { open, showRows } from './first-rows.ts';
import { heading, race, report } from './measure.ts';

const MB = 1024 * 1024;
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10, 100];

async function compare(work, megabytes, bytes, peerName, peer, atMost) {
  globalThis.gc?.();
  const rounds = megabytes > 10 ? { warmUp: 0, runs: 1 } : { warmUp: 1, runs: 3 };
  const times = await race({ ours: () => showRows(open(bytes).root), peer }, rounds);
  report(`${work}, ${megabytes} MB`, { ours: times.ours.median, peer: times.peer.median, peerName, atMost });
}

heading('First rows of text formats and wrappers');
for (const megabytes of sizes) {
  const againstJson = (work, bytes, json) =>
    compare(work, megabytes, bytes, 'JSON.parse', () => JSON.parse(String(json)), 3);
  for (const [format, make] of Object.entries(largeTexts)) {
    const { bytes, json } = make(megabytes * MB);
    if (!formatText(inspectFile('save', bytes, {}).label).includes(format))
      throw new Error(`It does not open as ${format}.`);
    const parseXml = () => new XMLParser({ ignoreAttributes: false }).parse(String(bytes));
    await (format === 'XML'
      ? compare(format, megabytes, bytes, 'fast-xml-parser', parseXml, 0.5)
      : againstJson(format, bytes, json));
  }
  const json = largeSaves.JSON(megabytes * MB);
  for (const [chain, wrap] of Object.entries(largeWrapped)) await againstJson(`${chain} › JSON`, wrap(json), json);
}
