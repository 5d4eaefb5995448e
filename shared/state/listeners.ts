export class Listeners<Args extends unknown[]> {
  /** Replaced, never changed, so that a listener may come or go while they are being told. */
  #all: { listener: (...args: Args) => void }[] = [];

  get size(): number {
    return this.#all.length;
  }

  /** Returns the way to stop listening. */
  add(listener: (...args: Args) => void): () => void {
    const entry = { listener };
    this.#all = [...this.#all, entry];
    return () => {
      this.#all = this.#all.filter((other) => other !== entry);
    };
  }

  /** One that throws does not keep the others from hearing: its error goes to `errors`. */
  tell(errors: unknown[], ...args: Args): void {
    for (const { listener } of this.#all) {
      try {
        listener(...args);
      } catch (error) {
        errors.push(error);
      }
    }
  }
}

export function throwAny(errors: unknown[]): void {
  if (errors.length === 0) return;
  const distinct = new Map(errors.map((error) => [String(error), error]));
  throw distinct.size === 1 ? errors[0] : new AggregateError(distinct.values(), [...distinct.keys()].join('\n'));
}
