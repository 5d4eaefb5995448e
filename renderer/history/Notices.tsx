import { call } from '../app/bridge.ts';
import { refreshQueries } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import { useSlot } from '../editor/open-slot.ts';
import { Button } from '../ui/Button.tsx';
import { Banner } from '../ui/Status.tsx';
import { restore, viewVersion } from './version-actions.ts';

/** Where two histories met, the first notice says so. */
export function Notices() {
  const slot = useSlot();
  const { notices = [], met } = slot.summary ?? {};
  async function dismiss(): Promise<void> {
    await call('dismissMeeting', slot.address);
    await refreshQueries(slot.address.game);
  }
  const choices = met !== undefined && (
    <>
      <Button onPress={() => viewVersion(met)}>{t('Show the other')}</Button>
      <Button onPress={() => restore(slot, met)}>{t('Use the other')}</Button>
      <Button onPress={dismiss}>{t('Keep this one')}</Button>
    </>
  );
  return notices.map((notice, index) => (
    <Banner key={say(notice)} tone="warning" actions={index === 0 && choices}>
      {say(notice)}
    </Banner>
  ));
}
