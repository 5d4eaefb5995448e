// What stands in for content, or above it: empty, loading, failed, worth knowing.
import { CircleAlert, Info, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Progress } from '../../shared/model.ts';
import { formatError, t } from '../app/words.ts';
import { Button } from './Button.tsx';
import './status.css';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  text?: string;
  note?: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, text, note, children }: EmptyProps) {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      {text && <p className="selectable">{text}</p>}
      {note && <p>{note}</p>}
      {children && <div className="buttons">{children}</div>}
    </div>
  );
}

export function ProgressBar({ label, progress }: { label: string; progress?: Progress }) {
  return <progress aria-label={label} value={progress?.total ? progress.done / progress.total : undefined} />;
}

/** Fades in late, so that quick work does not flicker. */
export function Loading({ progress, onCancel }: { progress?: Progress; onCancel?: () => void }) {
  const label = t('Loading…');
  return (
    <div className="empty late">
      <p>{label}</p>
      <ProgressBar label={label} progress={progress} />
      {onCancel && <Button onPress={onCancel}>{t('Cancel')}</Button>}
    </div>
  );
}

export function Failure({ error, retry }: { error: unknown; retry: () => unknown }) {
  return (
    <Empty
      icon={CircleAlert}
      title={t('This could not be read')}
      text={formatError(error)}
      note={t('Slotkeeper changed no save.')}
    >
      <Button onPress={retry}>{t('Try again')}</Button>
    </Empty>
  );
}

export interface QueryState {
  error: unknown;
  refetch: () => unknown;
}

/** What a query shows until it has data. */
export function Pending({ query }: { query: QueryState }) {
  return query.error ? <Failure error={query.error} retry={query.refetch} /> : <Loading />;
}

const bannerIcons = { info: Info, warning: TriangleAlert, danger: CircleAlert };

interface BannerProps {
  tone: keyof typeof bannerIcons;
  actions?: ReactNode;
  children: ReactNode;
}

export function Banner({ tone, actions, children }: BannerProps) {
  const Icon = bannerIcons[tone];
  return (
    <div className={`banner ${tone}-tone`} role={tone === 'info' ? 'note' : 'alert'}>
      <Icon />
      <div className="selectable">{children}</div>
      {actions && <div className="buttons">{actions}</div>}
    </div>
  );
}

/** The error of a query whose result is one part of a page or dialog. Renders nothing without an error. */
export function FailureBanner({ title, query }: { title: string; query: QueryState }) {
  if (!query.error) return null;
  return (
    <Banner tone="danger" actions={<Button onPress={() => query.refetch()}>{t('Try again')}</Button>}>
      <strong>{title}</strong>
      <br />
      <small className="data">{formatError(query.error)}</small>
    </Banner>
  );
}
