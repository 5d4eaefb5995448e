// Reflection does not list a class's fields, and its constructor may have side effects, so its source text is read.

/** Comments, then string, template and regular expression literals. */
const COMMENT_OR_LITERAL =
  /\/\*.*?\*\/|\/\/[^\n]*|(["'`])(?:\\.|(?!\1)[^\\])*\1|(?<=(?:[=(,:!&|?;>]|return)\s*)\/(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\\n[])+\//gs;

/** How esbuild and Babel compile a field for older engines: `helper(this, "name", value)`. */
const COMPILED_FIELD = /(?:(?<![.\p{ID_Continue}$])[\w$]+|\(0,\s*[\w$.]+\))\(this,\s*"([^"]+)",/gu;
const CLASS_FIELD = /(?:^|[;}\n])\s*([\p{ID_Continue}$]+)\s*=(?![=>])/gu;
const CONSTRUCTOR = /(?:^|[;}\s])constructor\s*\(\d+\)\s*\{(\d+)\}/;
const CONDITIONAL_CODE = /\b(?:(?:if|for|while)\s*\(\d+\)|else\b)\s*[^;{\n]*|(?<!\.)\breturn\b.*/gs;
const ASSIGNMENT = /(?<=(?:^|[;,}\n=])\s*)_?this\.([\p{ID_Continue}$]+)\s*=(?!=)/gu;

/** Keeps a string only if it may name a field. */
function removeLiterals(source: string): string {
  return source.replace(COMMENT_OR_LITERAL, (token) => {
    if (/^\/[*/]/.test(token)) return ' ';
    return /^.[\p{ID_Continue}$]+.$/u.test(token) ? `"${token.slice(1, -1)}"` : '""';
  });
}

/** Replaces the content of each outermost pair of brackets with its index in `groups`. */
function collapseGroups(code: string): { outline: string; groups: string[] } {
  const groups: string[] = [];
  let [outline, depth, start] = ['', 0, 0];
  for (const { 0: bracket, index } of code.matchAll(/[()[\]{}]/g)) {
    const isOpening = '([{'.includes(bracket);
    depth += isOpening ? 1 : -1;
    if (depth !== (isOpening ? 1 : 0)) continue;
    const text = code.slice(start, index);
    outline += `${isOpening ? text : groups.push(text) - 1}${bracket}`;
    start = index + 1;
  }
  return { outline: outline + code.slice(start), groups };
}

function getSource(prototype: object): string {
  return Object.hasOwn(prototype, 'constructor') ? String(prototype.constructor) : '';
}

function listCaptures(code: string, pattern: RegExp): string[] {
  return Array.from(code.matchAll(pattern), ([, name]) => name as string);
}

export interface Declarations {
  /** `name = value` in the class body, which defines an own property even over an accessor. */
  classFields: string[];
  /** `this.name = value` in the constructor, outside any condition. */
  assignedFields: string[];
}

export function readDeclarations(prototype: object): Declarations {
  const code = removeLiterals(getSource(prototype)).replace(COMPILED_FIELD, 'this.$1=(');
  const body = collapseGroups(collapseGroups(code).groups.at(-1) ?? '');
  const isClass = /^class\b/.test(code);
  const constructorIndex = Number(CONSTRUCTOR.exec(body.outline)?.[1]);
  const { outline } = isClass ? collapseGroups(body.groups[constructorIndex] ?? '') : body;
  return {
    classFields: isClass ? listCaptures(body.outline, CLASS_FIELD) : [],
    assignedFields: listCaptures(outline.replace(CONDITIONAL_CODE, ''), ASSIGNMENT),
  };
}

/** Whether the class's code uses `name`, other than as a string such as that in its own `omit`. */
export function mentionsName(prototype: object, name: string): boolean {
  const identifiers = /(?<![\p{ID_Continue}$"])[\p{ID_Continue}$]+|(?<=this,\s*")[^"]+/gu;
  return removeLiterals(getSource(prototype)).match(identifiers)?.includes(name) ?? false;
}

/** A getter that only hands `this` and an outer name to a function, as `return this.#gold` is compiled. */
const PASSES_THIS = /^[^{]*\{\s*return [\w$]+\(this,\s*([\w$]+)(?:,\s*["'`]f["'`])?\);?\s*\}$/;

/** A minifier renames the compiler's helpers, but leaves what they throw at an object of another class. */
function countMinifiedPrivates(prototype: object): number {
  const names = new Set<string>();
  for (const { get } of Object.values(Object.getOwnPropertyDescriptors(prototype))) {
    const name = PASSES_THIS.exec(String(get))?.[1];
    try {
      if (name) get?.call({});
    } catch (error) {
      if (error instanceof TypeError && /private/i.test(error.message)) names.add(name as string);
    }
  }
  return names.size;
}

/** Only a class's source shows its private members, also where a compiler has turned them into WeakMaps. */
export function findPrivateMembers(prototypes: object[]): { hasAny: boolean; fieldCount: number } {
  let [hasAny, fieldCount] = [false, 0];
  for (const prototype of prototypes) {
    const source = getSource(prototype);
    const names = (pattern: RegExp) => new Set(listCaptures(source, pattern));
    const statics = names(/static\s*(?:async\s*|[gs]et\s*|\*\s*)*(#[\p{ID_Continue}$]+)/gu);
    const methods = names(/(?<!\.)(#[\p{ID_Continue}$]+)\s*\(/gu);
    const read = names(/[\w$)\]?](?:\s*\n\s*)?\.(#[\p{ID_Continue}$]+)/gu);
    const declared = names(/[{;}]\s*(#[\p{ID_Start}_$][\p{ID_Continue}$]*)\s*[=;]/gu);
    const used = [...new Set([...read, ...declared])].filter((name) => !statics.has(name));
    const compiled = names(/(?:__privateGet|classPrivateFieldGet\d?)\)?\(\w+,\s*([\w$]+)/g);
    const hidden = Math.max(compiled.size, countMinifiedPrivates(prototype));
    fieldCount += used.filter((name) => !methods.has(name)).length + hidden;
    hasAny ||= used.length + hidden > 0;
  }
  return { hasAny, fieldCount };
}
