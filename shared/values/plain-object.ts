/** Whether the prototype of `value` is `Object.prototype`: false for arrays, instances and null-prototype objects. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}
