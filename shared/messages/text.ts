export type MessageValue = string | number | bigint | boolean | null | undefined | Text | readonly MessageValue[];

/** `context` separates equal English messages that translate differently, and must be a string literal. */
export type MessageValues = Readonly<Record<string, MessageValue>>;

/** An unformatted message: plain data, so it crosses threads before the language is known. */
export interface Message {
  /** The English text in ICU MessageFormat, which is also the catalogs' `msgid`. */
  readonly id: string;
  readonly values?: MessageValues;
}

/** A message formatted in English and Chinese: the form in the library's API and in stored records. */
export interface FormattedText {
  readonly en: string;
  readonly zh: string;
}

export type Text = Message | FormattedText;

/** Declares a message. `id` must be a string literal, so that `npm run messages` can extract it. */
export function msg(id: string, values?: MessageValues): Message {
  return values ? { id, values } : { id };
}

/** Text that is never translated, such as a name. */
export function verbatim(text: string): Message {
  return { id: '{text}', values: { text } };
}

/** Joins `items` with a `separator` that is the same in every language, such as a line break. */
export function joinTexts(items: readonly (Text | string)[], separator: string): Message {
  const values = Object.fromEntries(items.map((item, index) => [`item${index}`, item]));
  const placeholders = Object.keys(values).map((name) => `{${name}}`);
  return { id: placeholders.join('{separator}'), values: { ...values, separator } };
}

/** Joins whole sentences with the spacing of the language. */
export function joinSentences(first: Text, ...rest: (Text | false | undefined)[]): Text {
  let text = first;
  for (const next of rest) if (next) text = msg('{text} {next}', { text, next });
  return text;
}

/** `a or b or c`. */
export function listAlternatives(items: readonly string[]): Text | string {
  return items.reduce<Text | string>(
    (left, right, index) => (index === 0 ? right : msg('{left} or {right}', { left, right })),
    '',
  );
}

/** Validates a stored record's text. */
export function isFormattedText(value: unknown): value is FormattedText {
  const text = value as Partial<FormattedText> | null | undefined;
  return typeof text?.en === 'string' && typeof text.zh === 'string';
}

/** `text`, led by the file, slot or pointer that it is about. */
export function prefixText(subject: Text | string, text: Text): Message {
  return msg('{subject}: {text}', { subject, text });
}

/** `a, b, c`, with the separator of the language. An array among a message's values is formatted likewise. */
export function listTexts(items: readonly (Text | string)[]): Message {
  return { id: '{text}', values: { text: items } };
}
