// The library's build uses this in place of Lingui's ICU parser, which would add 4 KB gzipped to a web game.
import type { CompiledMessage } from '@lingui/message-utils/compileMessage';

/** Compiles a pattern whose only syntax is `{name}`. */
export function splitPlaceholders(pattern: string): CompiledMessage {
  return pattern
    .split(/\{(\w+)\}/)
    .flatMap<CompiledMessage[number]>((part, index) => (index % 2 ? [[part]] : part || []));
}

/** `precompiled` has each pattern that `splitPlaceholders` would compile differently from Lingui. */
export function createCompiler(precompiled: Record<string, CompiledMessage>): (pattern: string) => CompiledMessage {
  return (pattern) => (Object.hasOwn(precompiled, pattern) && precompiled[pattern]) || splitPlaceholders(pattern);
}
