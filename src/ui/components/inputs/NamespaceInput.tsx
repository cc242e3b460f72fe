import {
  MenuToggle,
  Select,
  SelectList,
  SelectOption,
  TextInputGroup,
  TextInputGroupMain,
} from '@patternfly/react-core';
import { useId, useState, type KeyboardEvent } from 'react';
import { t } from '../../../text/translate.ts';
import { useNamespaceNames } from '../../cluster/namespaces.ts';

const MAX_OPTIONS = 100;

interface Props {
  label: string;
  id?: string;
  value: string;
  placeholder?: string;
  onChange: (text: string) => void;
  /** The user has settled on a name, by choosing it, by Enter or by leaving the field. */
  onCommit?: (name: string) => void;
}

/** Offers the namespaces that can be listed, and takes any other name too. */
export function NamespaceInput({ label, id, value, placeholder, onChange, onCommit }: Props) {
  const listId = useId();
  const [menu, setMenu] = useState<{ focused: number }>();
  // It outlasts the menu, which would otherwise grow under the pointer while it fades out.
  const [filter, setFilter] = useState('');
  const options = useNamespaceNames(menu !== undefined)
    .filter((name) => name.includes(filter))
    .slice(0, MAX_OPTIONS);
  const isOpen = menu !== undefined && options.length > 0;

  function toggleMenu() {
    if (!menu) setFilter('');
    setMenu(menu ? undefined : { focused: -1 });
  }

  function commit(name: string) {
    setMenu(undefined);
    if (name !== value) onChange(name);
    onCommit?.(name);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      const focused = Math.max(0, Math.min(options.length - 1, (menu?.focused ?? -1) + step));
      if (!menu) setFilter('');
      setMenu({ focused });
      document.getElementById(`${listId}-${focused}`)?.scrollIntoView({ block: 'nearest' });
    } else if (event.key === 'Enter') commit(options[menu?.focused ?? -1] ?? value);
    else return;
    event.preventDefault();
  }

  return (
    <Select
      variant="typeahead"
      isOpen={isOpen}
      isScrollable
      selected={value}
      onOpenChange={() => setMenu(undefined)}
      onSelect={(_event, name) => commit(String(name))}
      toggle={(ref) => (
        <MenuToggle
          ref={ref}
          variant="typeahead"
          aria-label={t('Show namespaces')}
          isExpanded={isOpen}
          isFullWidth
          onClick={toggleMenu}
        >
          <TextInputGroup isPlain>
            <TextInputGroupMain
              role="combobox"
              inputId={id}
              aria-label={label}
              aria-controls={isOpen ? listId : undefined}
              aria-activedescendant={isOpen && menu.focused >= 0 ? `${listId}-${menu.focused}` : undefined}
              isExpanded={isOpen}
              value={value}
              placeholder={placeholder}
              inputProps={{ autoComplete: 'off', spellCheck: false, onBlur: () => commit(value) }}
              onClick={toggleMenu}
              onKeyDown={onKeyDown}
              onChange={(_event, text) => {
                setFilter(text.trim());
                setMenu({ focused: -1 });
                onChange(text.trim());
              }}
            />
          </TextInputGroup>
        </MenuToggle>
      )}
      // Keeps the focus in the field, so that choosing an option is not also leaving it.
      onMouseDown={(event) => event.preventDefault()}
    >
      <SelectList id={listId} aria-label={t('Namespaces')}>
        {options.map((name, index) => (
          <SelectOption key={name} id={`${listId}-${index}`} value={name} isFocused={index === menu?.focused}>
            {name}
          </SelectOption>
        ))}
      </SelectList>
    </Select>
  );
}
