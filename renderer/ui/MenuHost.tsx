import { Check } from 'lucide-react';
import { useRef } from 'react';
import { Header, Keyboard, Menu, MenuItem, MenuSection, Popover, Text } from 'react-aria-components';
import { keysLabel } from '../app/commands.ts';
import { t } from '../app/words.ts';
import { useMenu } from './menus.ts';
import { runReportingErrors } from './toasts.ts';
import './overlays.css';

const close = () => useMenu.setState({ menu: undefined });

/** The closing menu gives the focus back a frame later, and the action may want to move it on from there. */
function runOnceClosed(action: () => unknown): void {
  close();
  requestAnimationFrame(() => setTimeout(() => runReportingErrors(action)));
}

export function MenuHost() {
  const { menu } = useMenu();
  const anchor = useRef<HTMLDivElement>(null);
  return (
    <>
      <div ref={anchor} style={{ position: 'fixed', left: menu?.x, top: menu?.y }} />
      {menu && (
        <Popover
          isOpen
          onOpenChange={close}
          triggerRef={anchor}
          placement="bottom start"
          offset={2}
          className="popover"
          aria-label={t('Menu')}
        >
          <Menu className="menu" aria-label={t('Menu')} autoFocus="first" shouldFocusWrap onClose={close}>
            {menu.groups.map((items, group) => (
              <MenuSection
                key={group}
                selectionMode={items.some(({ checked }) => checked !== undefined) ? 'single' : undefined}
                selectedKeys={items.filter(({ checked }) => checked).map(({ label }) => label)}
              >
                {group === 0 && menu.heading && <Header className="menu-heading">{menu.heading}</Header>}
                {items.map(({ label, description, run, icon, keys, checked, danger }) => {
                  const id = description ? `${label} ${description}` : label;
                  const Icon = checked ? Check : icon;
                  return (
                    <MenuItem
                      key={id}
                      id={id}
                      textValue={label}
                      className={danger ? 'menu-item danger' : 'menu-item'}
                      onAction={() => runOnceClosed(run)}
                    >
                      <span>{Icon && <Icon />}</span>
                      <div className="menu-text">
                        <Text slot="label">{label}</Text>
                        {description && (
                          <Text slot="description" elementType="small" className="data" title={description}>
                            {description}
                          </Text>
                        )}
                      </div>
                      {keys && <Keyboard data-keys={keysLabel(keys)} />}
                    </MenuItem>
                  );
                })}
              </MenuSection>
            ))}
          </Menu>
        </Popover>
      )}
    </>
  );
}
