import { QueryClient, QueryObserver } from '@tanstack/react-query';
import { expect, onTestFinished, test } from 'vitest';
import { refetchQueries } from './refetch-queries.ts';

test('a change during the first fetch is fetched too', async () => {
  const client = new QueryClient();
  let version = 1;
  const observer = new QueryObserver(client, { queryKey: ['game', 'slots'], queryFn: async () => version });
  onTestFinished(observer.subscribe(() => {}));
  version = 2;
  await refetchQueries(client, ['game']);
  expect(observer.getCurrentResult().data).toBe(2);
});
