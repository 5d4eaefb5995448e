const DECIMAL_UNITS = ['B', 'KB', 'MB', 'GB', 'TB'];

/** `power` is the exponent of 1000 that selects the unit, from 0 for bytes to 4 for terabytes. */
export function scaleByteSize(bytes: number): { value: number; power: number; fractionDigits: number } {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), DECIMAL_UNITS.length - 1);
  const value = bytes / 1000 ** power;
  return { value, power, fractionDigits: power > 0 && value < 10 ? 1 : 0 };
}

export function formatByteSize(bytes: number): string {
  const { value, power, fractionDigits } = scaleByteSize(bytes);
  return `${value.toFixed(fractionDigits)} ${DECIMAL_UNITS[power]}`;
}

/** Reads `2000`, `500MB`, `1.5 GB` or `4GiB`. Undefined for anything else. */
export function parseByteSize(text: string): number | undefined {
  const [, digits, prefix = '', binary] = /^(\d+(?:\.\d+)?(?:e\d+)?) ?(?:([kmgt])(i)?)?b?$/i.exec(text) ?? [];
  const power = prefix ? 'kmgt'.indexOf(prefix.toLowerCase()) + 1 : 0;
  const bytes = Number(digits) * (binary ? 1024 : 1000) ** power;
  const rounded = prefix ? Math.round(bytes) : bytes;
  return Number.isSafeInteger(rounded) ? rounded : undefined;
}
