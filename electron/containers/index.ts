import { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import type { ContainerAdapter } from './container.ts';
import { ps1Card } from './ps1-card.ts';
import { registry } from './registry.ts';

/** By `Source.container.kind`. Catalogs and backups record these names, so they never change. */
export const containerAdapters: Record<string, ContainerAdapter> = { 'ps1-card': ps1Card, registry };

export function getContainerAdapter(kind: string): ContainerAdapter {
  if (Object.hasOwn(containerAdapters, kind)) return containerAdapters[kind] as ContainerAdapter;
  throw new SlotkeeperError(
    'too-new',
    msg(
      'This slot was kept by a newer Slotkeeper, which knows saves of the kind {name}. Update Slotkeeper to use it.',
      { name: kind },
    ),
  );
}
