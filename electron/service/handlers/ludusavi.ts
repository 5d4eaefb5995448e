import type { ludusaviOperations } from '../../../shared/ipc/ludusavi.ts';
import type { Handlers } from '../../../shared/ipc/operation.ts';
import { thisComputer } from '../../discovery/computer.ts';
import { readSettings, updateSettings } from '../../discovery/settings.ts';
import type { Context } from '../context.ts';

export const ludusaviHandlers: Handlers<typeof ludusaviOperations, Context> = {
  async findLudusavi({ file }, { catalog }) {
    const { findInstallations, openInstallation } = await import('../../discovery/ludusavi/installation.ts');
    const computer = thisComputer();
    const installations = file === undefined ? findInstallations(computer) : [openInstallation(file, computer)];
    if (installations.length === 0) return null;
    return {
      backupDirectories: [...new Set(installations.flatMap(({ backupDirectories }) => backupDirectories))],
      gameCount: new Set(installations.flatMap(({ gameDirectories }) => gameDirectories)).size,
      isAnswered: readSettings(catalog.home).isLudusaviAnswered,
    };
  },

  async importLudusavi({ file }, context) {
    const { catalog, games, job } = context;
    const { importLudusavi } = await import('../../discovery/ludusavi/import.ts');
    const result = await importLudusavi(catalog, {
      ...job,
      directory: file,
      getPassword: (id) => context.passwordOf(id),
    });
    // A game that is open has to be opened again with its new sources.
    for (const { id, backupCount } of result.games) if (backupCount > 0) await games.close(id);
    return result;
  },

  declineLudusavi: (_, { catalog }) => updateSettings(catalog.home, () => ({ isLudusaviAnswered: true })),
};
