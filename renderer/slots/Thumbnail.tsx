import { Save } from 'lucide-react';
import { useCallback } from 'react';
import type { SlotSummary } from '../../shared/model.ts';
import { useCall } from '../app/queries.ts';
import './slots.css';

/** A ref that shows these bytes in an `<img>`. */
export function useBitmap(data: Uint8Array | null | undefined) {
  return useCallback(
    (image: HTMLImageElement) => {
      // The type is only a hint, and keeps the bytes from being taken for anything but a bitmap.
      const url = URL.createObjectURL(new Blob([data as Uint8Array<ArrayBuffer>], { type: 'image/png' }));
      // A corrupt picture would be drawn as the browser's broken-image icon.
      const hideImage = () => image.style.setProperty('visibility', 'hidden');
      image.addEventListener('error', hideImage);
      image.src = url;
      return () => {
        image.removeEventListener('error', hideImage);
        image.style.removeProperty('visibility');
        URL.revokeObjectURL(url);
      };
    },
    [data],
  );
}

export function Thumbnail({ game, slot, large }: { game: string; slot: SlotSummary; large?: boolean }) {
  const options = { enabled: slot.hasThumbnail, fixedBy: `${slot.version} ${slot.updated}`, keep: true };
  const { data } = useCall('thumbnail', { game, slot: slot.id }, options);
  const show = useBitmap(data);
  return (
    <div className={large ? 'thumbnail large' : 'thumbnail'}>
      {slot.hasThumbnail && data ? <img ref={show} alt="" draggable={false} /> : <Save />}
    </div>
  );
}
