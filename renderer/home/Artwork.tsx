import { useCallback } from 'react';
import { useCall } from '../app/queries.ts';
import './home.css';

interface Props {
  name: string;
  steam?: number;
  /** The id of an emulated title. */
  titleGame?: string;
}

/** Steam's picture of a game, an emulated title's icon or, without either, its initials on a colour of its own. */
export function Artwork({ name, steam, titleGame }: Props) {
  const artwork = useCall('artwork', { steam: steam ?? 0 }, { enabled: steam !== undefined, fixedBy: 0 });
  const icon = useCall('titleIcon', { game: titleGame ?? '' }, { enabled: titleGame !== undefined, fixedBy: 0 });
  const data = artwork.data ?? icon.data;
  const show = useCallback(
    (image: HTMLImageElement) => {
      const url = URL.createObjectURL(new Blob([data as Uint8Array<ArrayBuffer>]));
      image.src = url;
      return () => URL.revokeObjectURL(url);
    },
    [data],
  );
  const initials = (name.match(/(?<![\p{L}\p{N}'’])[\p{L}\p{N}]/gu) ?? []).slice(0, 2).join('').toUpperCase();
  const hue = Array.from(name).reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 7);
  return (
    <div className="artwork" style={{ '--hue': hue } as object} data-initials={icon.data ? '' : initials} aria-hidden>
      {data && (
        <img
          ref={show}
          className={titleGame && 'title-icon'}
          alt=""
          draggable={false}
          onError={({ currentTarget }) => (currentTarget.hidden = true)}
        />
      )}
    </div>
  );
}
