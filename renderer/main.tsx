import './ui/theme.css';
import './ui/lists.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { App } from './app/App.tsx';
import { listenForCommands } from './app/commands.ts';
import { loadEnvironment } from './app/environment.ts';
import { listenToGuard } from './app/guard-events.ts';
import { listenForChanges, queryClient } from './app/queries.ts';
import { HoldTooltip } from './ui/HoldTooltip.tsx';
import { listenForTouch } from './ui/touch.ts';

await loadEnvironment();
listenForTouch();
listenForCommands();
listenForChanges();
await listenToGuard();

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
    <HoldTooltip />
  </QueryClientProvider>,
);
