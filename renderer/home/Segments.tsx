import { ToggleButton, ToggleButtonGroup } from 'react-aria-components';
import { formatNumber } from '../app/words.ts';

interface Props<Id> {
  label: string;
  value: Id;
  /** One with a count of 0 is left out, unless it is the first or the chosen one. */
  options: readonly (readonly [id: Id, label: string, count: number])[];
  onChange: (id: Id) => void;
}

/** Chooses which part of a list shows. */
export function Segments<Id extends string>({ label, value, options, onChange }: Props<Id>) {
  return (
    <ToggleButtonGroup
      className="segments"
      aria-label={label}
      disallowEmptySelection
      selectedKeys={[value]}
      onSelectionChange={(keys) => onChange([...keys][0] as Id)}
    >
      {options.map(
        ([id, text, count], index) =>
          (count > 0 || index === 0 || id === value) && (
            <ToggleButton key={id} id={id}>
              {text} <small>{formatNumber(count)}</small>
            </ToggleButton>
          ),
      )}
    </ToggleButtonGroup>
  );
}
