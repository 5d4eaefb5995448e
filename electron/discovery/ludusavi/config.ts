// Ludusavi's `config.yaml`: https://github.com/mtkennerly/ludusavi/blob/master/docs/schema/config.yaml
import { z } from 'zod';
import type { PathExclusions } from '../settings.ts';
import { optionalList, optionalMap, readYamlFile, scalarText } from './yaml-file.ts';

const redirectSchema = z.object({
  kind: z.enum(['backup', 'restore', 'bidirectional']).default('restore'),
  source: z.string().default(''),
  target: z.string().default(''),
});
const customGameSchema = z.object({
  name: scalarText.default(''),
  ignore: z.boolean().default(false),
  integration: z.enum(['override', 'extend']).default('override'),
  alias: scalarText.nullish(),
  preferAlias: z.boolean().default(false),
  files: optionalList(z.string()),
  registry: optionalList(z.string()),
  installDir: optionalList(scalarText),
  winePrefix: optionalList(z.string()),
});
const secondaryManifestSchema = z.object({
  url: z.string().optional(),
  path: z.string().optional(),
  enable: z.boolean().default(true),
});
const configSchema = z.object({
  manifest: z.object({ secondary: optionalList(secondaryManifestSchema) }).optional(),
  roots: optionalList(z.object({ store: z.string().default('other'), path: z.string() })),
  redirects: optionalList(redirectSchema),
  backup: z
    .object({
      path: z.string().optional(),
      ignoredGames: optionalList(scalarText),
      filter: z
        .object({ ignoredPaths: optionalList(z.string()), ignoredRegistry: optionalList(z.string()) })
        .optional(),
      toggledRegistry: optionalMap(z.unknown()),
      toggledPaths: optionalMap(optionalMap(z.boolean())),
    })
    .optional(),
  restore: z
    .object({
      path: z.string().optional(),
      reverseRedirects: z.boolean().default(false),
      /** Where earlier releases have them. */
      redirects: optionalList(redirectSchema),
    })
    .optional(),
  customGames: optionalList(customGameSchema),
});

export type LudusaviConfig = z.infer<typeof configSchema>;
export type CustomGame = z.infer<typeof customGameSchema>;

/** Without `path`, Ludusavi's defaults. */
export function readConfig(path?: string): LudusaviConfig {
  return path === undefined ? configSchema.parse({}) : readYamlFile(path, configSchema);
}

export function getExclusions({ backup }: LudusaviConfig): PathExclusions {
  return { ignoredPaths: backup?.filter?.ignoredPaths ?? [], toggledPaths: backup?.toggledPaths ?? {} };
}

/** Spells a path of any system as `mapping.yaml` does: absolute, with `/` between names. */
export function renderPath(path: string, home: string): string {
  return path
    .replace(/^~(?=[\\/]|$)/, () => home)
    .replace(/^\\\\\?\\UNC/, '\\')
    .replace(/^\\\\\?\\/, '')
    .replaceAll('\\', '/')
    .replace(/(?<=.)\/+$/, '');
}

/** The part of `path` below `directory`, with its leading slash. Windows' paths match in any letter case. */
export function getPathSuffix(path: string, directory: string): string | undefined {
  const fold = (text: string) => (/^([a-z]:|\/\/)/i.test(path) ? text.toLowerCase() : text);
  return fold(`${path}/`).startsWith(fold(`${directory}/`)) ? path.slice(directory.length) : undefined;
}

/** Returns the function from a path in a backup to the path that its game uses on this computer. */
export function createRedirector({ redirects, restore }: LudusaviConfig, home: string): (path: string) => string {
  const all = [...redirects, ...(restore?.redirects ?? [])]
    .filter(({ source, target }) => source.trim() && target.trim())
    .map(({ kind, source, target }) => ({ kind, source: renderPath(source, home), target: renderPath(target, home) }));
  const restoreRules = (restore?.reverseRedirects ? all.toReversed() : all)
    .filter(({ kind }) => kind !== 'backup')
    .map(({ kind, source, target }) =>
      kind === 'restore' ? { from: source, to: target } : { from: target, to: source },
    );
  // A backup redirect only renamed the copy. The game's own file is at its source.
  const backupRules = all.flatMap(({ kind, source, target }) =>
    kind === 'backup' ? { from: target, to: source } : [],
  );
  function applyRules(path: string, rules: typeof restoreRules): string {
    return rules.reduce((current, { from, to }) => {
      const suffix = getPathSuffix(current, from);
      return suffix === undefined ? current : to + suffix;
    }, path);
  }
  return (path) => {
    const redirected = applyRules(path, restoreRules);
    return redirected === path ? applyRules(path, backupRules.toReversed()) : redirected;
  };
}
