// A `.reg` file as values. An export of one key is that key's values, followed by its subkeys under their relative paths.
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue, createLeaf, NULL, STRING } from '../../../shared/values/leaf.ts';
import type { Branch, Node } from '../../../shared/values/node.ts';
import { toTaggedJson } from '../../../shared/values/tagged-json.ts';
import { createBranch, cannotHold, listChildren, type Splice } from '../branch.ts';
import type { Format } from '../format.ts';
import { jsonInText } from '../json/plain.ts';
import { embedDocument, embeddedBytes, splicedDocument } from '../splice.ts';
import { appendUnityHash, decodeLeaf, encodeLeaf, findCodec, listBlanks, selectCodec } from './codecs.ts';
import { stripUnityHash, UNITY_STRING, type Codec } from './codecs.ts';
import { foldName, getKeySuffix, type RegistryData } from './model.ts';
import { encodeRegText, formatContent, formatSection, formatValueName, parseRegFile, REG_HEADER } from './reg-file.ts';
import type { RegDialect, RegSection, RegValue } from './reg-file.ts';

const KEY_TYPE_NAME = 'Registry key';
const DEFAULT_VALUE_NAME = '@';

const getCodec = ({ name, content }: RegValue) => content && findCodec(name, content);

function getDisplayName(value: RegValue): string {
  return getCodec(value)?.isUnity ? (stripUnityHash(value.name) as string) : value.name || DEFAULT_VALUE_NAME;
}

function getStoredName(displayName: string, codec: Codec | undefined): string {
  if (codec?.isUnity) return appendUnityHash(displayName);
  return displayName === DEFAULT_VALUE_NAME ? '' : displayName;
}

function encodeNode(codec: Codec, node: Node): RegistryData {
  if (node.kind === 'leaf' && node.type.input !== 'none') return encodeLeaf(codec, node);
  if (node.kind === 'leaf' || codec !== UNITY_STRING) throw cannotHold(node);
  const json = embeddedBytes(node);
  return encodeLeaf(codec, createLeaf(STRING, json ? Buffer.from(json).toString() : toTaggedJson(node)));
}

function createValue(displayName: string, node: Node, isUnity: boolean): Pick<RegValue, 'name' | 'content'> {
  const codec = node.kind === 'leaf' ? selectCodec(node, isUnity) : isUnity ? UNITY_STRING : undefined;
  if (!codec) throw cannotHold(node);
  return { name: getStoredName(displayName, codec), content: encodeNode(codec, node) };
}

class RegDocument {
  readonly #dialect: RegDialect;
  readonly #sections: RegSection[];

  constructor(private readonly bytes: Buffer) {
    ({ dialect: this.#dialect, sections: this.#sections } = parseRegFile(bytes));
  }

  #createSplice(start: number, end: number, text: string): Splice {
    return { start, end, bytes: encodeRegText(text, this.#dialect.encoding) };
  }

  /** The file's last line may lack its line end. */
  #insertLines(offset: number, text: string): Splice[] {
    const isAtLineStart = offset < this.bytes.length || this.bytes.at(-1) === 0x0a;
    return [this.#createSplice(offset, offset, isAtLineStart ? text : this.#dialect.lineEnd + text)];
  }

  #setValue(value: RegValue, node: Node): Splice[] {
    const codec = getCodec(value);
    if (!codec) throw cannotHold(node);
    const content = encodeNode(codec, node);
    if (value.content?.data.equals(content.data)) return [];
    return [this.#createSplice(value.offsets.dataStart, value.offsets.dataEnd, formatContent(content, this.#dialect))];
  }

  #readValue(value: RegValue): Node {
    const codec = getCodec(value);
    if (!codec || !value.content) return createLeaf(NULL, 'null');
    const node = decodeLeaf(codec, value.content.data);
    const json = codec === UNITY_STRING ? jsonInText(node.text) : undefined;
    return json
      ? embedDocument(json, (edited) => this.#setValue(value, createLeaf(STRING, Buffer.from(edited).toString())))
      : node;
  }

  /** Names that differ only in letter case are one value. */
  #formatNewName(name: string, siblings: readonly RegValue[]): string {
    if (!siblings.some((sibling) => foldName(sibling.name) === foldName(name))) return formatValueName(name);
    throw invalidValue(msg('The key already has a value named {name}.', { name }));
  }

  #formatSubkey(path: string, node: Branch): string {
    if (/[\r\n\0]|\\$/.test(path)) throw invalidValue(msg('{path} is no valid registry key.', { path }));
    const isUnity = node.typeName === 'PlayerPrefs';
    const values = listChildren(node).map(([name, child]) => createValue(name, child, isUnity));
    return formatSection({ path, values }, this.#dialect);
  }

  /** Without `section`, the top of a file whose keys have no common parent in it. */
  #readKey(section: RegSection | undefined, subkeys: readonly RegSection[] = []): Node {
    const values = section?.values ?? [];
    const pathPrefix = section ? `${section.path}\\` : '';
    const isUnity = values.some((value) => getCodec(value)?.isUnity);
    const isOutermost = !section || section === this.#sections[0];
    const isSubkey = (node: Node): node is Branch =>
      node.kind === 'object' && isOutermost && [KEY_TYPE_NAME, 'PlayerPrefs'].includes(node.typeName);
    const getSubkey = (index: number) => subkeys[index - values.length] as RegSection;
    const getSubkeyName = ({ path, isDeletion }: RegSection) => (isDeletion ? '-' : '') + path.slice(pathPrefix.length);
    return createBranch({
      kind: 'object',
      typeName: isUnity ? 'PlayerPrefs' : KEY_TYPE_NAME,
      size: values.length + subkeys.length,
      key: (index) => (values[index] ? getDisplayName(values[index]) : getSubkeyName(getSubkey(index))),
      at: (index) => (values[index] ? this.#readValue(values[index]) : this.#readKey(getSubkey(index))),
      blanks: (index) => (index === undefined && section ? listBlanks(isUnity) : []),
      set: (index, node) => {
        if (values[index]) return this.#setValue(values[index], node);
        throw cannotHold(node);
      },
      insert: (index, displayName, node) => {
        if (isSubkey(node)) {
          const previous = subkeys[Math.min(index - values.length, subkeys.length) - 1] ?? section;
          const text = this.#formatSubkey(pathPrefix + displayName, node);
          return this.#insertLines(previous?.offsets.end ?? this.bytes.length, text);
        }
        if (!section) throw cannotHold(node);
        const { name, content } = createValue(displayName, node, isUnity);
        const line = `${this.#formatNewName(name, values)}=${formatContent(content, this.#dialect)}`;
        return this.#insertLines(values[index]?.offsets.start ?? section.offsets.end, line + this.#dialect.lineEnd);
      },
      remove: (index) => {
        const { start, end } = (values[index] ?? getSubkey(index)).offsets;
        return [{ start, end, bytes: '' }];
      },
      rename: (index, displayName) => {
        const value = values[index];
        if (!value) throw invalidValue(msg('A registry key cannot be renamed here.'));
        const siblings = values.filter((sibling) => sibling !== value);
        const name = this.#formatNewName(getStoredName(displayName, getCodec(value)), siblings);
        return [this.#createSplice(value.offsets.start, value.offsets.nameEnd, name)];
      },
    });
  }

  readRoot(): Node {
    const [first, ...others] = this.#sections;
    const isOneTree = first && !first.isDeletion && others.every(({ path }) => getKeySuffix(first.path, path));
    return isOneTree ? this.#readKey(first, others) : this.#readKey(undefined, this.#sections);
  }
}

export const registryExport: Format = {
  id: 'reg',
  label: 'Windows Registry',
  probe: ({ head }) => (REG_HEADER.test(head) ? 'sure' : undefined),
  open: ({ bytes }) => splicedDocument(bytes, (content) => new RegDocument(content).readRoot()),
};
