import { InvalidArgumentError, type Command } from 'commander';
import { formatText } from '../../shared/messages/format.ts';
import { msg, type Text } from '../../shared/messages/text.ts';
import { missingParameter, PARAMETERS, parseParameter, type Parameter } from '../../shared/parameters.ts';

const flagOf = ({ id }: Parameter) => `--${id.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

/** One option for each declared parameter, which arrives under the parameter's id. */
export function addParameterOptions(program: Command): void {
  for (const parameter of PARAMETERS) {
    const { range } = parameter;
    const hint = formatText(parameter.hint);
    const description = hint.charAt(0).toLowerCase() + hint.slice(1, -1);
    program.option(`${flagOf(parameter)} <${range ? 'n' : 'text'}>`, description, (typed) => {
      const value = parseParameter(parameter, typed);
      if (value !== undefined) return value;
      throw new InvalidArgumentError(range ? `Give a whole number from ${range.min} to ${range.max}.` : 'It is empty.');
    });
  }
}

/** How to give the parameter that an error asks for. */
export function parameterHint(code: string): Text | undefined {
  const parameter = missingParameter(code);
  const usage = parameter && `${flagOf(parameter)} ${parameter.range ? 'N' : 'TEXT'}`;
  return usage ? msg('Give it as {usage}.', { usage }) : undefined;
}
