import { Circle, Navigation2 } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type MouseEvent } from 'react';
import { create } from 'zustand';
import { blockColour, type WorldMap as World } from '../../shared/world-map.ts';
import { revealValue } from '../app/navigation.ts';
import { useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { useSlot } from '../editor/open-slot.ts';
import { Button } from '../ui/Button.tsx';
import { Pending } from '../ui/Status.tsx';
import { useTouch } from '../ui/touch.ts';
import { drawMap, isOnPlayer, PLAYER_COLOUR, createProjection, SWITCHED_ON_COLOUR, type MapPoint } from './drawing.ts';
import './map.css';

/** The player stands over a block, and is pointed at in its place. */
type Cursor = MapPoint & { onPlayer?: boolean };

const STEPS: Record<string, MapPoint> = {
  ArrowUp: { x: 0, z: 1 },
  ArrowDown: { x: 0, z: -1 },
  ArrowLeft: { x: -1, z: 0 },
  ArrowRight: { x: 1, z: 0 },
};

/** Each world's height, which outlasts a visit to the editor. */
const useLevels = create<Record<string, number | undefined>>(() => ({}));

function MapKey({ map }: { map: World }) {
  const ids = useMemo(() => [...new Set(map.cells.map(({ id }) => id))].sort().slice(0, 30), [map]);
  return (
    <small className="buttons map-key">
      <span className="line">
        <Navigation2 fill={PLAYER_COLOUR} /> {t('Player')}
      </span>
      <span className="line">
        <Circle fill={SWITCHED_ON_COLOUR} /> {t('Switched on')}
      </span>
      {ids.map((id) => (
        <span key={id} className="line data">
          <span className="swatch" style={{ background: blockColour(id) }} /> {id}
        </span>
      ))}
    </small>
  );
}

interface ViewProps {
  map: World & { object: string };
  /** The height that was asked for, which the map may not have yet. */
  level?: number;
  onLevel: (level: number | undefined) => void;
}

function MapView({ map, level, onLevel }: ViewProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { isTouch } = useTouch();
  const [cursor, setCursor] = useState<Cursor>();
  const position = level === undefined ? map.levels.length - 1 : map.levels.findLastIndex((one) => one <= level);
  useEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    const observer = new ResizeObserver(() => drawMap(element, map, cursor));
    observer.observe(element);
    return () => observer.disconnect();
  }, [map, cursor]);

  const cellAt = (spot?: MapPoint) => spot && map.cells.find(({ x, z }) => x === spot.x && z === spot.z);
  const playerSpot = map.player && { x: Math.round(map.player.x), z: Math.round(map.player.z), onPlayer: true };
  function open(spot?: Cursor): void {
    const path = (spot?.onPlayer ? map.player : cellAt(spot))?.path;
    if (path) revealValue([map.object, ...path], true);
  }
  function cursorOf({ currentTarget, nativeEvent: { offsetX, offsetY } }: MouseEvent): Cursor {
    const view = createProjection(map, currentTarget.clientWidth, currentTarget.clientHeight);
    return playerSpot && isOnPlayer(map, view, offsetX, offsetY) ? playerSpot : view.toSpot(offsetX, offsetY);
  }
  function point(spot: Cursor): void {
    if (spot.x === cursor?.x && spot.z === cursor.z && spot.onPlayer === cursor.onPlayer) return;
    setCursor(spot.onPlayer || cellAt(spot) ? spot : undefined);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    const { minX, maxX, minZ, maxZ } = map.bounds;
    const within = (value: number, min: number, max: number) => Math.max(min, Math.min(max, Math.round(value)));
    const from = cursor ?? map.player ?? { x: minX, z: maxZ };
    if (step) {
      const [x, z] = [within(from.x + step.x, minX, maxX), within(from.z + step.z, minZ, maxZ)];
      setCursor({ x, z, onPlayer: x === playerSpot?.x && z === playerSpot.z });
    } else if (event.key === 'Enter')
      open(cursor ? { ...cursor, onPlayer: cursor.onPlayer && !event.shiftKey } : playerSpot);
  }
  const cell = cellAt(cursor);
  const pointed = cursor?.onPlayer && map.player ? { ...map.player, id: t('Player') } : cell;

  return (
    <>
      <div className="toolbar map-level">
        <span>{t('Height')}</span>
        <input
          type="range"
          aria-label={t('Height')}
          aria-valuetext={String(map.level)}
          max={Math.max(0, map.levels.length - 1)}
          value={position}
          // At the top, blocks that are built later show too.
          onChange={({ target }) => onLevel(map.levels.slice(0, -1)[target.valueAsNumber])}
        />
        <strong>{map.level}</strong>
        <span className="grow" />
        <small className="clip" role="status">
          {pointed
            ? `${pointed.id} (${pointed.x}, ${pointed.y}, ${pointed.z})`
            : t('Click a block or the player to edit it')}
        </small>
        {isTouch && playerSpot && cellAt(playerSpot) && (
          <Button onPress={() => open({ ...playerSpot, onPlayer: false })}>
            {t('Edit the block under the player')}
          </Button>
        )}
      </div>
      <div className="map-canvas">
        <canvas
          ref={canvas}
          role="application"
          aria-label={t(
            'The world from above. Arrow keys move, and Enter edits a block or the player. Shift and Enter edit the block under the player.',
          )}
          tabIndex={0}
          onMouseMove={(event) => point(cursorOf(event))}
          onClick={(event) => open(cursorOf(event))}
          onKeyDown={onKeyDown}
        />
      </div>
      <MapKey map={map} />
    </>
  );
}

export function WorldMap({ version }: { version?: number }) {
  const { address, state } = useSlot();
  const key = `${address.game}/${address.slot}`;
  const level = useLevels((levels) => levels[key]);
  const query = useCall('worldMap', { ...address, version, level }, { fixedBy: state?.revision ?? '', keep: true });
  return query.data ? (
    <MapView map={query.data} level={level} onLevel={(one) => useLevels.setState({ [key]: one })} />
  ) : (
    <Pending query={query} />
  );
}
