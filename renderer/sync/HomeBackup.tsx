import { showOutside } from '../app/navigation.ts';
import { useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { FailureBanner } from '../ui/Status.tsx';
import { BackupLine } from './BackupLine.tsx';

export function HomeBackup() {
  const query = useCall('backupStatus', {});
  const status = query.data;
  if (status === undefined) return <FailureBanner title={t('The backup could not be checked.')} query={query} />;
  return (
    <BackupLine status={status}>
      <Button look="quiet" onPress={() => showOutside('backup')}>
        {status ? t('Backup…') : t('Set up a backup…')}
      </Button>
    </BackupLine>
  );
}
