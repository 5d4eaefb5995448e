// An oxlint plugin that enforces the layout in docs/architecture.md. It is JavaScript because oxlint loads it as it is.
import { posix, relative, resolve } from 'node:path';

/** A directory may import those in earlier rows, and none in its own. The longest matching prefix decides. */
const LAYERS = [
  ['shared/messages'],
  ['shared', 'shared/values'],
  ['shared/saves', 'shared/tables'],
  ['shared/state'],
  ['shared/ipc'],
  ['electron/filesystem'],
  ['electron/wrappers'],
  ['electron/store', 'electron/formats'],
  ['electron/library', 'electron/tables'],
  ['electron'],
  ['electron/containers'],
  ['electron/engines'],
  ['electron/profiles'],
  ['electron/games'],
  ['electron/discovery'],
  ['electron/backup'],
  ['electron/runtime'],
  ['electron/demo'],
  ['electron/service', 'electron/cli'],
  ['electron/app'],
];

/** The models in `shared/` are made of values, and values throw its errors. */
const SIBLING_LAYERS = ['shared', 'shared/values'];
const ELECTRON_IMPORTERS = /^electron\/(app\/|library\/(serve\.ts|preload\.cts)$)/;
const ENGINE_DIRECTORY = /^electron\/engines\/(?!generic\/)[^/]+\//;

const projectDirectory = resolve(import.meta.dirname, '..');
const getTopDirectory = (path) => path.split('/')[0];

function findLayer(path) {
  const prefixes = LAYERS.flat().filter((prefix) => path.startsWith(`${prefix}/`));
  const name = prefixes.toSorted((left, right) => right.length - left.length)[0];
  return { name, rank: LAYERS.findIndex((row) => row.includes(name)) };
}

function checkPackageImport(importer, specifier) {
  const isNodeCode = getTopDirectory(importer) === 'electron';
  if (specifier.startsWith('node:') && !isNodeCode) return 'only electron/ may import Node.js';
  if (specifier === 'electron' && !ELECTRON_IMPORTERS.test(importer)) return 'only electron/app/ may import Electron';
  if (specifier === 'react' && getTopDirectory(importer) !== 'renderer') return 'only renderer/ may import React';
  return undefined;
}

function checkFileImport(importer, target) {
  if (!/\.c?tsx?$/.test(target)) return undefined;
  const [importerTop, targetTop] = [importer, target].map(getTopDirectory);
  if (importerTop !== targetTop)
    return targetTop === 'shared' ? undefined : `${importerTop}/ is apart from ${targetTop}/`;

  // RPG Maker XP shares its database's names with the later RPG Makers.
  const engineDirectory = ENGINE_DIRECTORY.exec(target)?.[0];
  const mayImportEngine =
    importer === 'electron/engines/index.ts' || importer.startsWith(engineDirectory?.slice(0, -1));
  if (engineDirectory && !mayImportEngine) return `${engineDirectory} is reached only through engines/index.ts`;

  const [from, to] = [importer, target].map(findLayer);
  if (from.name === 'electron' && importer !== 'electron/index.ts') return 'its directory is not in LAYERS';
  const areSiblings = SIBLING_LAYERS.includes(from.name) && SIBLING_LAYERS.includes(to.name);
  if (from.name === to.name || to.rank < from.rank || areSiblings) return undefined;
  return `${from.name}/ may not import ${to.name}/`;
}

const layout = {
  create(context) {
    const importer = relative(projectDirectory, context.filename).replaceAll('\\', '/');
    function checkImport({ source }) {
      const specifier = source?.value;
      if (typeof specifier !== 'string') return;
      const violation = specifier.startsWith('.')
        ? checkFileImport(importer, posix.join(posix.dirname(importer), specifier))
        : checkPackageImport(importer, specifier);
      if (violation) context.report({ node: source, message: `Cannot import ${specifier}: ${violation}.` });
    }
    return {
      ImportDeclaration: checkImport,
      ImportExpression: checkImport,
      ExportAllDeclaration: checkImport,
      ExportNamedDeclaration: checkImport,
      TSImportType: checkImport,
    };
  },
};

export default { meta: { name: 'slotkeeper' }, rules: { layout } };
