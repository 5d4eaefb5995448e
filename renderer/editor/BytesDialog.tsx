import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useState } from 'react';
import type { Row } from '../../shared/ipc/editor.ts';
import { toHex } from '../../shared/hex.ts';
import { useCall } from '../app/queries.ts';
import { formatNumber, say, t } from '../app/words.ts';
import { IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Banner } from '../ui/Status.tsx';
import type { OpenSlot } from './open-slot.ts';
import { editLongText } from './value-dialogs.tsx';

const LINE = 16;
const PAGE = 16 * LINE;

function hexDump(bytes: Uint8Array, start: number): string {
  return Array.from({ length: Math.ceil(bytes.length / LINE) }, (_, index) => {
    const line = bytes.subarray(index * LINE, (index + 1) * LINE);
    const letters = String.fromCharCode(...line).replace(/[^ -~]/g, '·');
    const offset = (start + index * LINE).toString(16).padStart(8, '0');
    return `${offset}   ${toHex(line)
      .replace(/../g, '$& ')
      .padEnd(LINE * 3)}  ${letters}`;
  }).join('\n');
}

interface Props {
  slot: OpenSlot;
  row: Row;
  version?: number;
}

export function HexView({ slot, row, version }: Props) {
  const [start, setStart] = useState(0);
  const size = row.value.size ?? 0;
  const args = { ...slot.address, version, path: [...row.path], start, count: PAGE };
  const { data } = useCall('readBytes', args, { fixedBy: slot.state?.revision ?? '', keep: true });
  const [end, all] = [formatNumber(Math.min(start + PAGE, size)), formatNumber(size)];
  const from = formatNumber(Math.min(start + 1, size));
  return (
    <>
      {size > 0 && (
        <pre className="hex mono data" tabIndex={0}>
          {data && hexDump(data, start)}
        </pre>
      )}
      <div className="buttons">
        <small className="grow">{t('Bytes {from} to {end} of {all}', { from, end, all })}</small>
        <IconButton
          icon={ChevronLeft}
          label={t('Previous page')}
          isDisabled={start === 0}
          onPress={() => setStart(start - PAGE)}
        />
        <IconButton
          icon={ChevronRight}
          label={t('Next page')}
          isDisabled={start + PAGE >= size}
          onPress={() => setStart(start + PAGE)}
        />
      </div>
    </>
  );
}

export function BytesDialog({ close, ...props }: Props & { close: () => void }) {
  const { slot, row, version } = props;
  const editable = version === undefined && !row.unreadable;
  const edit = () => editLongText(slot, row).then(close);
  return (
    <Dialog wide title={row.path.at(-1) ?? ''} submit={editable ? { label: t('Edit…'), run: edit } : undefined}>
      {row.unreadable && <Banner tone="info">{say(row.unreadable.text)}</Banner>}
      <HexView {...props} />
    </Dialog>
  );
}
