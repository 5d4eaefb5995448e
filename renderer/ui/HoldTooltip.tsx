import { useEffect, useState, type CSSProperties } from 'react';
import { useTouch } from './touch.ts';

/** Shorter than Chromium's long press, which opens a row's menu. */
const HOLD_MS = 400;
const FINGER_RADIUS = 32;

function getTooltipStyle({ clientX, clientY }: PointerEvent): CSSProperties {
  const horizontal = clientX < innerWidth / 2 ? { left: clientX } : { right: innerWidth - clientX };
  const vertical =
    clientY < innerHeight / 4 ? { top: clientY + FINGER_RADIUS } : { bottom: innerHeight - clientY + FINGER_RADIUS };
  return { ...horizontal, ...vertical };
}

/** In the touch layout, pressing and holding shows the text that hovering would. */
export function HoldTooltip() {
  const { isTouch } = useTouch();
  const [tooltip, setTooltip] = useState<{ text: string; style: CSSProperties }>();
  useEffect(() => {
    if (!isTouch) return;
    const listeners = new AbortController();
    const options = { capture: true, signal: listeners.signal };
    let timer: number | undefined;
    function startHold(event: PointerEvent): void {
      const element = (event.target as Element).closest('[title], button[aria-label]');
      const text = element?.getAttribute('title') ?? element?.getAttribute('aria-label');
      endHold();
      if (text) timer = window.setTimeout(() => setTooltip({ text, style: getTooltipStyle(event) }), HOLD_MS);
    }
    function endHold(): void {
      clearTimeout(timer);
      setTooltip(undefined);
    }
    addEventListener('pointerdown', startHold, options);
    // Scrolling cancels the pointer.
    for (const type of ['pointerup', 'pointercancel']) addEventListener(type, endHold, options);
    return () => {
      listeners.abort();
      endHold();
    };
  }, [isTouch]);
  return (
    tooltip && (
      <div className="tooltip hold-tooltip data" role="tooltip" style={tooltip.style}>
        {tooltip.text}
      </div>
    )
  );
}
