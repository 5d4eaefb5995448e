import { useState } from 'react';
import { PARAMETERS, parseParameter, type Parameter, type ParameterValues } from '../../shared/parameters.ts';
import { call } from '../app/bridge.ts';
import { removeQueries, refreshQueries, useCall } from '../app/queries.ts';
import { formatError, say, t } from '../app/words.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { Field } from '../ui/Field.tsx';
import './parameters.css';

interface Props {
  /** A listed game, or the grant of a folder that is being linked. */
  source: { game: string; preferredSlot?: string } | { file: string };
  /** The id of the one parameter to ask for. */
  only?: string;
  values: ParameterValues;
  onChange: (values: ParameterValues) => void;
}

/** A number starts at 0, so that there is something to see. */
export function startingValues(needed: string | undefined, values: ParameterValues = {}): ParameterValues {
  const isNumber = PARAMETERS.some(({ id, range }) => id === needed && range);
  return { ...(needed && isNumber ? { [needed]: 0 } : {}), ...values };
}

function ParameterField(props: {
  parameter: Parameter;
  initial: string | number | undefined;
  autoFocus: boolean;
  onChange: (value: string | number | undefined) => void;
}) {
  const { parameter, initial, autoFocus, onChange } = props;
  const [text, setText] = useState(String(initial ?? ''));
  return (
    <Field
      label={say(parameter.label)}
      hint={say(parameter.hint)}
      {...(parameter.range && { type: 'number', ...parameter.range })}
      autoFocus={autoFocus}
      value={text}
      onChange={(typed) => {
        setText(typed);
        onChange(parseParameter(parameter, typed));
      }}
    />
  );
}

/** The game's parameters, above one of its files as it reads with them. */
export function ParameterFields({ source, only, values, onChange }: Props) {
  const { data, error } = useCall('tryParameters', { ...source, parameters: values }, { keep: true });
  const shown = PARAMETERS.filter(({ id }) => only === undefined || id === only);
  return (
    <>
      {shown.map((parameter, index) => (
        <ParameterField
          key={parameter.id}
          parameter={parameter}
          initial={values[parameter.id]}
          autoFocus={index === 0 && 'game' in source}
          onChange={(value) => onChange({ ...values, [parameter.id]: value })}
        />
      ))}
      <small role="status">
        {data && !data.problem
          ? t('Read as {format}:', { format: data.format })
          : t('Once it is right, the values show here.')}
      </small>
      <pre className="hex mono data parameters-trial" role="region" aria-label={t('Preview')} tabIndex={0}>
        {error ? formatError(error) : data?.lines.join('\n')}
      </pre>
    </>
  );
}

type Question = Pick<Props, 'only'> & { game: string; slot?: string };

function ParametersDialog(props: Question & { initial: ParameterValues; close: (changed: true) => void }) {
  const { game, slot, only, initial, close } = props;
  const [values, setValues] = useState(initial);
  async function apply(): Promise<void> {
    await call('setParameters', { game, parameters: values });
    close(true);
    await Promise.all([refreshQueries(), removeQueries(game)]);
  }
  return (
    <Dialog title={t("How to read this game's files")} submit={{ label: t('Apply'), run: apply }}>
      <ParameterFields source={{ game, preferredSlot: slot }} {...{ only, values }} onChange={setValues} />
    </Dialog>
  );
}

export async function askParameters(question: Question): Promise<true | undefined> {
  const listed = (await call('listGames', {})).find(({ id }) => id === question.game);
  const initial = startingValues(question.only, listed?.parameters);
  return showDialog((close) => <ParametersDialog {...question} {...{ initial, close }} />);
}
