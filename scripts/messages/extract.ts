import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseSync, Visitor, type ESTree } from 'vite';

export const projectDirectory = resolve(import.meta.dirname, '../..');

export interface SourceMessage {
  id: string;
  context?: string;
  /** The keys of the call's `values`. Undefined where that argument is not an object literal. */
  valueNames?: string[];
  file: string;
}

const SOURCE_DIRECTORIES = ['browser', 'electron', 'renderer', 'shared'];
const MESSAGE_FUNCTIONS = new Set(['msg', 't']);

function getStringLiteral(node: ESTree.Node | undefined): string | undefined {
  return node?.type === 'Literal' && typeof node.value === 'string' ? node.value : undefined;
}

/** Paths relative to the project, with forward slashes. */
export function listSourceFiles(): string[] {
  return SOURCE_DIRECTORIES.flatMap((directory) =>
    readdirSync(join(projectDirectory, directory), { recursive: true, encoding: 'utf8' })
      .map((path) => `${directory}/${path.replaceAll('\\', '/')}`)
      .filter((path) => /\.tsx?$/.test(path) && !/\.(test|d)\.ts$|\/(testing|compiled)\//.test(path)),
  );
}

export function extractMessages(
  file: string,
  source = readFileSync(join(projectDirectory, file), 'utf8'),
): SourceMessage[] {
  const messages: SourceMessage[] = [];
  if (!/\b(msg|t)\(/.test(source)) return messages;
  const visitor = new Visitor({
    CallExpression({ callee, arguments: [first, values], start }) {
      if (callee.type !== 'Identifier' || !MESSAGE_FUNCTIONS.has(callee.name)) return;
      const id = getStringLiteral(first);
      if (id === undefined) {
        const line = source.slice(0, start).split('\n').length;
        throw new Error(`${file}:${line}: the first argument of ${callee.name}() must be a string literal.`);
      }
      const members = values?.type === 'ObjectExpression' ? values.properties : [];
      const properties = members.filter((member) => member.type === 'Property');
      const names = properties.map(({ key }) => (key as { name: string }).name);
      const context = getStringLiteral(properties[names.indexOf('context')]?.value);
      const isLiteral = !values || (values.type === 'ObjectExpression' && properties.length === members.length);
      messages.push({ id, context, valueNames: isLiteral ? names : undefined, file });
    },
  });
  visitor.visit(parseSync(file, source).program);
  return messages;
}
