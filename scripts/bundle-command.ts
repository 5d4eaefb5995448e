// Bundles tsc's output in place, so that a game installs only cbor-x beside it, and the command starts quickly.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { build, type BuildOptions, type Metafile, type Plugin } from 'esbuild';

const outputDirectory = resolve(process.argv[2] ?? 'lib');
const commandDirectory = join(outputDirectory, 'electron/cli');
const manifest = JSON.parse(readFileSync('package.json', 'utf8')) as { exports: Record<string, string> };
const exportedFiles = Object.values(manifest.exports)
  .filter((path) => path.startsWith('./lib/'))
  .map((path) => join(outputDirectory, path.slice('./lib/'.length)));

/** The command and its worker threads. */
const commandEntries = (JSON.parse(readFileSync('tsconfig.lib.json', 'utf8')) as { files: string[] }).files
  .filter((path) => path.endsWith('.ts'))
  .map((path) => join(outputDirectory, path.replace(/\.ts$/, '.js')))
  .filter((path) => !exportedFiles.includes(path));

/** Tree shaking drops nothing from zod's `z` object, not even its fifty languages. */
const zodNamespaceImport: Plugin = {
  name: 'zod namespace import',
  setup({ onLoad }) {
    onLoad({ filter: /\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace("import { z } from 'zod'", "import * as z from 'zod'"),
    }));
  },
};

/** Writes nothing, because both bundles read the files that they replace. */
function bundle(options: BuildOptions) {
  return build({
    bundle: true,
    splitting: true,
    format: 'esm',
    charset: 'utf8',
    // Chunk names follow from module paths, which must not depend on where node_modules is.
    preserveSymlinks: true,
    plugins: [zodNamespaceImport],
    // Lingui reads it, and a page has no `process`.
    define: { 'process.env.NODE_ENV': '"production"', BUNDLED_SQLITE: '"./node-sqlite3-wasm.cjs"' },
    allowOverwrite: true,
    logLevel: 'error',
    ...options,
    write: false,
    metafile: true,
  });
}

/** The exported declaration files and those that they import. A build for tests or benchmarks has none. */
function listPublicDeclarations(): Set<string> {
  const toDeclaration = (path: string) => path.replace(/\.(c?)[jt]s$/, '.d.$1ts');
  const files = new Set(exportedFiles.map(toDeclaration).filter((path) => existsSync(path)));
  for (const file of files) {
    for (const [, specifier = ''] of readFileSync(file, 'utf8').matchAll(/(?:from |import[ (])['"]([^'"]+)['"]/g)) {
      if (specifier.startsWith('.')) files.add(toDeclaration(join(dirname(file), specifier)));
      else if (!/^(node:|electron$)/.test(specifier)) throw new Error(`${file} needs the types of ${specifier}.`);
    }
  }
  return files;
}

function readLicense(packageDirectory: string): string {
  const packageManifest = readFileSync(join(packageDirectory, 'package.json'), 'utf8');
  const { name, version } = JSON.parse(packageManifest) as Record<string, string>;
  const file = readdirSync(packageDirectory).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`${name} has no license file to include in the bundle.`);
  return `${name} ${version}\n\n${readFileSync(join(packageDirectory, file), 'utf8')}`;
}

function listBundledPackages({ inputs }: Metafile): string[] {
  return Object.keys(inputs).flatMap((path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
}

const results = await Promise.all([
  // The entries share chunks, and so classes such as SlotkeeperError. Packages' browser builds also run on Node.js.
  bundle({
    entryPoints: exportedFiles.filter((path) => path.endsWith('.js')),
    outdir: outputDirectory,
    outbase: outputDirectory,
    chunkNames: 'chunks/[name]-[hash]',
    platform: 'browser',
    alias: { '@lingui/message-utils/compileMessage': './shared/messages/compiled/library-compiler.ts' },
    external: ['node:*', 'electron', 'cbor-x'],
  }),
  bundle({
    entryPoints: commandEntries,
    outdir: commandDirectory,
    entryNames: '[name]',
    platform: 'node',
    // CommonJS packages require Node.js's own modules.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    minifyWhitespace: true,
    lineLimit: 200,
  }),
]);

const retainedFiles = [...listPublicDeclarations(), ...exportedFiles.filter((path) => path.endsWith('.cjs'))];
const outputFiles = [
  ...retainedFiles.map((path) => ({ path, contents: readFileSync(path) })),
  ...results.flatMap((result) => result.outputFiles),
];
rmSync(outputDirectory, { recursive: true });
for (const { path, contents } of outputFiles) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents, { mode: basename(path) === 'main.js' ? 0o755 : 0o644 });
}

const SQLITE_PACKAGE = 'node_modules/node-sqlite3-wasm';
copyFileSync(`${SQLITE_PACKAGE}/dist/node-sqlite3-wasm.js`, join(commandDirectory, 'node-sqlite3-wasm.cjs'));
copyFileSync(`${SQLITE_PACKAGE}/dist/node-sqlite3-wasm.wasm`, join(commandDirectory, 'node-sqlite3-wasm.wasm'));

const packages = new Set([SQLITE_PACKAGE, ...results.flatMap(({ metafile }) => listBundledPackages(metafile))]);
writeFileSync(join(outputDirectory, 'LICENSES.txt'), [...packages].sort().map(readLicense).join('\n\n'));
