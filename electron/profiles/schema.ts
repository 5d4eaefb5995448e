// The profile format. `npm run profile-schema` generates docs/profile.schema.json from it.
import { z } from 'zod';
import { correctionsSchema } from '../../shared/corrections.ts';
import type { Message } from '../../shared/messages/text.ts';
import { WRAPPERS } from '../wrappers/list.ts';

export const SECONDS_PER_UNIT = {
  hours: 3600,
  minutes: 60,
  seconds: 1,
  frames30: 1 / 30,
  frames60: 1 / 60,
  milliseconds: 1e-3,
  ticks20: 1 / 20,
  ticks3000: 1 / 3000,
  dotnetTicks: 1e-7,
};

export type TimeUnit = keyof typeof SECONDS_PER_UNIT;

// prettier-ignore
const ENCODINGS = [
  'uint8', 'int8', 'uint16', 'int16', 'uint24', 'uint32', 'int32', 'uint64', 'int64', 'float32', 'float64',
  'uint16be', 'int16be', 'uint24be', 'uint32be', 'int32be', 'uint64be', 'int64be', 'float32be', 'float64be',
  'bcd8', 'bcd16', 'bcd24', 'bcd32',
] as const;

const text = z.string().min(1).max(200);
const offset = z.int().min(0).max(0xffffffff);
const encoding = z.enum(ENCODINGS).describe('Little-endian unless it ends in "be". BCD has its highest digit first.');
const unit = z.enum(Object.keys(SECONDS_PER_UNIT) as [TimeUnit, ...TimeUnit[]]);

/** Each wildcard multiplies the cost of a match. */
const filePattern = text
  .regex(/^[^*]*(\*[^*]*){0,3}$/, 'Expected at most three wildcards')
  .describe('The name of a file within the slot, in any letter case. * matches any text.');

const pointer = z
  .string()
  .max(1000)
  .regex(/^(\/.*)?$/, 'Expected a JSON Pointer, which starts with "/"')
  .describe(
    'A JSON Pointer within the file. A segment that ends in * matches the first key with that prefix, and [name=Gold] the child whose name is Gold.',
  );

const blockSchema = z
  .strictObject({
    id: z.int().min(0).max(0xffff),
    idOffset: offset.describe('Of a uint16 within each block.'),
    counterOffset: offset.describe('Of a uint32 within each block. The block with the highest is the current one.'),
    repeat: z.int().min(1).max(256),
    stride: offset.min(1),
  })
  .describe('Makes "offset" relative to the newest block with this id.');

const addressShape = {
  block: blockSchema.optional(),
  file: filePattern.optional(),
  pointer: pointer.optional(),
  offset: offset.optional(),
  encoding: encoding.optional(),
};

type AddressInput = z.infer<z.ZodObject<typeof addressShape>>;

function isCompleteAddress(address: AddressInput): boolean {
  const hasOffset = address.offset !== undefined;
  return hasOffset === (address.encoding !== undefined) && hasOffset !== (address.pointer !== undefined);
}

const ADDRESS_ERROR = 'Expected either "pointer", or "offset" with "encoding"';
const addressSchema = z.strictObject(addressShape).refine(isCompleteAddress, ADDRESS_ERROR);

const rangeShape = {
  ...addressShape,
  xor: addressSchema.optional().describe('The 32-bit key with which the stored number is XORed.'),
  min: z.number().optional(),
  max: z.number().optional(),
};

const languageTag = z.string().regex(/^[a-z]{2,3}(-[a-zA-Z\d]{2,8})*$/, 'Expected a language tag such as "en"');

const fieldSchema = z
  .strictObject({
    ...rangeShape,
    label: z.union([text, z.record(languageTag, text)]).optional(),
    optional: z.boolean().optional().describe('Some saves of the game lack the field.'),
    readOnly: z.boolean().optional(),
    unit: unit.optional().describe('Makes the field a duration.'),
    plus: z
      .array(z.strictObject({ ...addressShape, unit }).refine(isCompleteAddress, ADDRESS_ERROR))
      .max(4)
      .optional()
      .describe('Further parts of a duration, such as its minutes.'),
    copies: z.array(addressSchema).max(16).optional().describe('Values that are set together with the field.'),
  })
  .refine(isCompleteAddress, ADDRESS_ERROR)
  .refine(({ min = -Infinity, max = Infinity }) => min <= max, 'Expected "min" to be at most "max"');

const checksumSchema = z
  .strictObject({
    algorithm: z.enum(['sum', 'invertedSum', 'xor', 'crc32', 'wordSumWithCarry', 'foldedSum32']),
    start: offset,
    end: offset.describe('The offset after the last byte that is summed.'),
    offset,
    encoding: z.enum(['uint8', 'uint16', 'uint16be', 'uint32', 'uint32be']),
    repeat: z
      .int()
      .min(1)
      .max(64)
      .optional()
      .describe('The number of consecutive blocks that have this checksum, each "stride" bytes after the last.'),
    stride: offset.optional(),
  })
  .refine(({ start, end }) => start < end, 'Expected "start" to be less than "end"')
  .refine(({ repeat, stride }) => !repeat === !stride, 'Expected "repeat" and "stride" together');

const matchSchema = z.strictObject({
  files: z.array(filePattern).min(1).max(16).optional(),
  minSize: offset.optional().describe('Of a binary file, in bytes.'),
  maxSize: offset.optional(),
  has: z.array(pointer).max(16).optional().describe('Values that the file must have.'),
  values: z
    .record(pointer, z.array(z.union([text, z.number()])).max(16))
    .optional()
    .describe('For each pointer, the values that it may have.'),
  ranges: z
    .array(z.strictObject(rangeShape).refine(isCompleteAddress, ADDRESS_ERROR))
    .max(16)
    .optional()
    .describe('Numbers that must be within their range.'),
  checksum: z.boolean().optional().describe('The first checksum must be valid.'),
});

const keyText = z.string().min(1).max(1000);
const wrapperId = z.enum(WRAPPERS.map(({ id }) => id));

const wrapperStepSchema = z.strictObject({
  id: wrapperId,
  key: keyText.optional(),
  iv: text.optional(),
  salt: text.optional(),
  iterations: z.int().min(1).max(10_000).optional(),
});

const fieldIdSchema = z.string().regex(/^[a-zA-Z][\w-]{0,39}$/, 'Expected a letter, then letters or digits');

export const fieldsSchema = z
  .record(fieldIdSchema, fieldSchema)
  .refine((fields) => Object.keys(fields).length <= 64, 'Expected at most 64 fields');

export const profileSchema = z.strictObject({
  format: z.literal(1),
  id: z.string().regex(/^[a-z\d][a-z\d-]{0,63}$/, 'Expected lower-case letters, digits and hyphens'),
  games: z.array(text).min(1).max(32).describe('The titles of the games that the profile is for.'),
  match: matchSchema.optional().describe("Recognises the game's save file, whatever the game is called."),
  key: z
    .strictObject({ value: keyText, iv: text.optional() })
    .optional()
    .describe('The key or password of the cipher, where the wrappers are detected from the file.'),
  wrappers: z
    .array(z.union([wrapperId, wrapperStepSchema]))
    .min(1)
    .max(6)
    .optional()
    .describe('The wrappers of the files in "match.files", outermost first.'),
  shift: z.int().min(-65_535).max(65_535).optional(),
  slots: correctionsSchema.omit({ leftOut: true }).partial().strict().optional().describe('Which files form a slot.'),
  checksums: z.array(checksumSchema).max(16).optional(),
  fields: fieldsSchema.optional(),
  partial: z.boolean().optional().describe('Of a built-in profile: the standard fields that it lacks are guessed.'),
  shortcuts: z.array(pointer).max(16).optional().describe('Values that are offered as search buttons.'),
});

/** A built-in profile's label is compiled into `labelMessage`, so that the catalogs translate it. */
export type FieldDefinition = z.infer<typeof fieldSchema> & { labelMessage?: Message };
export type FieldDefinitions = Record<string, FieldDefinition>;
export type Profile = Omit<z.infer<typeof profileSchema>, 'fields'> & { fields?: FieldDefinitions };
export type Address = z.infer<typeof addressSchema>;
export type ChecksumDefinition = z.infer<typeof checksumSchema>;
