import fc from 'fast-check';

const key = fc.oneof(
  fc.constantFrom('a', 'b', 'id', '', '1', '"1"', 'true', '$date', '$object', 'a/~b', 'a#2'),
  fc.string(),
);

const scalar = fc.oneof(
  key,
  fc.nat(3),
  fc.double().filter((number) => !Object.is(number, -0)),
  fc.bigInt(),
  fc.constantFrom(true, false, null, undefined),
);

/** Any value that a store holds. */
export const storable = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    scalar,
    fc.oneof(fc.date({ noInvalidDate: true }), fc.uint8Array(), fc.int16Array(), fc.bigInt64Array()),
    fc.array(tie('value'), { maxLength: 5 }),
    fc.array(fc.tuple(key, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
    fc.array(fc.tuple(scalar, tie('value')), { maxLength: 4 }).map((entries) => new Map(entries)),
    fc.array(tie('value'), { maxLength: 4 }).map((items) => new Set(items)),
  ),
})).value;

export function nested(levels, innermost, wrap = (inner) => ({ a: inner })) {
  let value = innermost;
  for (let level = 0; level < levels; level++) value = wrap(value);
  return value;
}
