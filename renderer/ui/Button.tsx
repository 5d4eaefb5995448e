import type { LucideIcon } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import {
  Button as AriaButton,
  Tooltip,
  TooltipTrigger,
  type ButtonProps,
  type PressEvent,
} from 'react-aria-components';
import { commands, type CommandId } from '../../shared/commands.ts';
import { keysLabel } from '../app/commands.ts';
import { showMenu, type MenuEntry } from './menus.ts';
import { runReportingErrors } from './toasts.ts';
import './controls.css';

interface Props extends Omit<ButtonProps, 'onPress' | 'children' | 'className'> {
  /** A failure is shown to the user, and a second press waits for the first to end. */
  onPress?: () => unknown;
  /** Opens a menu in place of `onPress`. */
  menu?: () => MenuEntry[];
  /** Each click of a double click counts, as for Undo. */
  repeats?: boolean;
  icon?: LucideIcon;
  look?: 'plain' | 'primary' | 'quiet' | 'danger' | 'icon';
  children?: ReactNode;
}

// By the second click of a double click, the button may act on the next item, or another button may be in its place.
let clicks = 0;
window.addEventListener('mousedown', ({ detail }) => (clicks = detail), { capture: true });

export function Button({ onPress, menu, repeats, icon: Icon, look = 'plain', children, ...rest }: Props) {
  const busy = useRef(false);
  async function press({ target, pointerType }: PressEvent): Promise<void> {
    if (menu) return showMenu(target, menu());
    if (busy.current || !onPress || (pointerType === 'mouse' && clicks > 1 && !repeats)) return;
    busy.current = true;
    await runReportingErrors(onPress);
    busy.current = false;
  }
  return (
    <AriaButton {...rest} className={`button ${look}`} aria-haspopup={menu && 'menu'} onPress={press}>
      {Icon && <Icon />}
      {children}
    </AriaButton>
  );
}

export function IconButton({ label, command, ...rest }: Props & { label: string; command?: CommandId }) {
  const keys = command && commands[command].keys;
  return (
    <TooltipTrigger delay={500} closeDelay={0}>
      <Button look="icon" aria-label={label} {...rest} />
      <Tooltip className="tooltip" placement="bottom" offset={6}>
        {label} {keys && <kbd>{keysLabel(keys)}</kbd>}
      </Tooltip>
    </TooltipTrigger>
  );
}
