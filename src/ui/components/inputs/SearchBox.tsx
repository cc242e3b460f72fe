import { TextInputGroup, TextInputGroupMain } from '@patternfly/react-core';
import { SearchIcon } from '@patternfly/react-icons';

interface Props {
  label: string;
  placeholder: string;
  value: string;
  autoFocus?: boolean;
  onChange: (text: string) => void;
}

/** PatternFly's SearchInput brings a form and a popper along, which the first screen can do without. */
export function SearchBox({ label, autoFocus, onChange, ...shown }: Props) {
  return (
    <TextInputGroup>
      <TextInputGroupMain
        {...shown}
        type="search"
        icon={<SearchIcon />}
        aria-label={label}
        inputProps={{ autoFocus }}
        onChange={(_event, text) => onChange(text)}
      />
    </TextInputGroup>
  );
}
