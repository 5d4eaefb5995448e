// Writes backups and settings as Ludusavi does.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { dump } from 'js-yaml';
import { put } from '../../testing/computer.ts';

const sha1 = (content) => createHash('sha1').update(content).digest('hex');
const toMember = (path) => path.replace(/^([A-Z]):/, 'drive-$1').replace(/^\//, 'drive-0/');

/**
 * A backup is `{ when, files, isZipped, comment, locked, registry, children }`. `files` maps absolute paths to their
 * content, or to null in a differential backup. `registry` is a file's name and content. Returns the game's directory.
 */
export function writeBackups(backupDirectory, name, backups) {
  const directory = join(backupDirectory, name.replaceAll(':', '_'));
  function writeBackup({ when, files = {}, isZipped, children, registry, name: providedName, ...marks }, suffix = '') {
    const backupName = providedName ?? `backup-${when.replaceAll(/[-:]/g, '')}${suffix}${isZipped ? '.zip' : ''}`;
    const entries = Object.entries(files).map(([path, content]) => [
      path.replaceAll('\\', '/'),
      content && Buffer.from(content),
    ]);
    const members = Object.fromEntries(entries.flatMap(([path, bytes]) => (bytes ? [[toMember(path), bytes]] : [])));
    if (registry) members[registry[0]] = Buffer.from(registry[1]);
    if (isZipped) put(directory, { [backupName]: zipSync(members, { mtime: when }) });
    else put(join(directory, backupName), members);
    return {
      name: backupName,
      when,
      ...marks,
      files: Object.fromEntries(
        entries.map(([path, bytes]) => [path, bytes && { hash: sha1(bytes), size: bytes.length }]),
      ),
      registry: registry || !suffix ? { hash: registry ? sha1(registry[1]) : null } : null,
      ...(!suffix && { children: (children ?? []).map((child) => writeBackup(child, '-diff')) }),
    };
  }
  const drives = { 'drive-0': '', 'drive-C': 'C:' };
  put(directory, { 'mapping.yaml': dump({ name, drives, backups: backups.map((backup) => writeBackup(backup)) }) });
  return directory;
}

export function writeConfig(configDirectory, config, manifest) {
  put(configDirectory, { 'config.yaml': dump(config), ...(manifest && { 'manifest.yaml': dump(manifest) }) });
}
