// The other computers that have a copy in the backup directory.
import { describeRetirement, type OtherComputer } from '../../shared/backup.ts';
import { runJob } from '../app/jobs.ts';
import { refreshQueries } from '../app/queries.ts';
import { byteSize, say, t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { exactTime, relativeTime, useClock } from '../ui/Time.tsx';
import { showToast } from '../ui/toasts.ts';

async function retireComputer({ id }: OtherComputer): Promise<void> {
  const job = runJob(t('Taking over its versions…'), 'retireComputer', { computer: id });
  showToast({ text: say(describeRetirement(await job.finally(() => refreshQueries()))) });
}

export function OtherComputers({ computers }: { computers: OtherComputer[] }) {
  const now = useClock();
  if (computers.length === 0) return <p>{t('None yet. Choose the same folder there, and your games follow you.')}</p>;
  return (
    <>
      <ul className="arrivals" aria-label={t('Other computers')}>
        {computers.map((computer) => (
          <li key={computer.id}>
            <strong className="clip data">{computer.name || computer.id}</strong>
            <small className="clip grow" title={exactTime(computer.lastActive)}>
              {t('{size} · last backed up {time}', {
                size: byteSize(computer.bytes),
                time: relativeTime(computer.lastActive, now),
              })}
            </small>
            <Button onPress={() => retireComputer(computer)}>{t('Retire')}</Button>
          </li>
        ))}
      </ul>
      <small>
        {t(
          'Retire a computer that you no longer use to free its space. This computer first takes over the versions that only that one has.',
        )}
      </small>
    </>
  );
}
