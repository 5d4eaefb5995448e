// A table of a million rows, beside one of 10 KB.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Service } from '../../electron/service/service.ts';
import { formatText } from '../../shared/messages/format.ts';
import { createDirectory, newHome } from './games.ts';
import { Pair } from './pair.ts';

const line = (_, id) => `${id},Rope ${id},${id % 997},${(id % 64) / 4},${id % 3 === 0}\n`;

async function addTable(catalog, name, rows) {
  const file = join(createDirectory(), 'items.csv');
  writeFileSync(file, `id,name,price,weight,rare\n${Array.from({ length: rows }, line).join('')}`);
  const service = new Service(catalog.home);
  const { problem } = await service.call('addTable', { game: (await catalog.create(name)).id, file });
  await service.close();
  if (problem) throw new Error(formatText(problem.text));
}

export async function table(browser) {
  const catalog = await newHome();
  await addTable(catalog, 'huge', 1_000_000);
  await addTable(catalog, 'small', 400);
  const title = 'Window: a table of a million rows';
  const pair = await Pair.start(browser, catalog.home, { title, peerName: 'a 10 KB table' });
  await pair.each((app, size) => app.showGame(size, { selector: 'h1', text: size }));
  await pair.once('First rows', (app) =>
    app.click(app.page.getByRole('button', { name: 'Tables' }), { selector: '.grid-row' }),
  );
  await pair.scroll('.table-grid .virtual');

  const box = '.tables-page input[type=search]';
  await pair.each(({ page }) => page.focus(box));
  await pair.once('Search all cells', (app) =>
    app.time('beforeinput', () => app.page.keyboard.insertText('rope 39'), {
      selector: '.found-rows[aria-busy=false]',
      text: 'rows',
    }),
  );
  await pair.compare(async (app, run) => {
    const [key, text] = run % 2 ? ['Backspace', 'rope 39'] : ['9', 'rope 399'];
    return { 'Type into the search': await app.press(key, { selector: box, text }) };
  });
  await pair.stop();
}
