import type { Name, Row, ValueView } from '../../../shared/ipc/editor.ts';
import { getChild, isSequence, type Branch, type Leaf, type Node, type Path } from '../../../shared/values/node.ts';
import { findNode } from '../../../shared/values/pointer.ts';
import type { SlotDocument } from '../editing/slot-document.ts';
import { previewBranch, toViewModel } from './view-model.ts';
import { idOfKey, idOfValue, matchesPattern, type Label, type NameList, type Rule } from './rule.ts';

function nameIn(list: NameList | undefined, id: string | undefined): Name | undefined {
  if (!list || id === undefined || id === list.none) return undefined;
  const name = list.get(id);
  return name === undefined && !list.open ? null : name || undefined;
}

/** What the ids in one version of a slot stand for. Of two rules for a place, the first holds. */
export class Names {
  readonly root: Branch;

  constructor(
    document: SlotDocument,
    readonly rules: readonly Rule[],
    readonly labels: readonly Label[],
  ) {
    this.root = document.root;
  }

  ruleAt(path: Path, by: Rule['by']): Rule | undefined {
    return this.rules.find((rule) => rule.by === by && matchesPattern(rule.pattern, path));
  }

  #parentOf(path: Path): Branch | undefined {
    const parent = findNode(this.root, path.slice(0, -1));
    return parent?.kind === 'leaf' ? undefined : parent;
  }

  /** Where the value or the key at `path` gets its name from. */
  listAt(path: Path, by: Rule['by'], known?: Branch): NameList | undefined {
    const rule = this.ruleAt(path, by);
    const parent = rule && (known ?? this.#parentOf(path));
    return parent && rule.listFor(parent);
  }

  #ofKey(path: Path, known?: Branch): Name | undefined {
    const parent = this.ruleAt(path, 'key') && (known ?? this.#parentOf(path));
    if (parent) return nameIn(this.listAt(path, 'key', parent), idOfKey(path.at(-1) ?? '', parent));
    return this.labels.find(({ pattern }) => matchesPattern(pattern, path))?.text;
  }

  /** One for each segment, or undefined where none has a name. */
  ofKeys(path: Path): Row['names'] {
    if (this.rules.length + this.labels.length === 0) return undefined;
    const names = path.map((_, at) => this.#ofKey(path.slice(0, at + 1)));
    return names.some((name) => name !== undefined) ? names : undefined;
  }

  /** What the game takes the place for, if the save holds nothing there. */
  unsetAt(path: Path, node: Node | undefined): Leaf | undefined {
    if (node && (node.kind !== 'leaf' || node.type.input !== 'none')) return undefined;
    const unset = this.ruleAt(path, 'key')?.unset;
    const [list, id] = [unset && this.listAt(path, 'key'), path.at(-1) ?? ''];
    return list?.get(id) === undefined ? undefined : unset;
  }

  /** The rule by which something can be added to a branch by its name. */
  ruleInside(path: Path, branch: Branch): Rule | undefined {
    const inside = [...path, '*'];
    // A bare id has no place among records.
    const holdsIds = isSequence(branch) && (findModel(branch)?.kind ?? 'leaf') === 'leaf';
    const direct = this.ruleAt(inside, 'key') ?? (holdsIds ? this.ruleAt(inside, 'value') : undefined);
    if (direct) return direct.by === 'value' || direct.unset || !isSequence(branch) ? direct : undefined;
    if (!isSequence(branch)) return undefined;
    const inModel = ({ pattern }: Rule) => getChild(findModel(branch), pattern.at(-1) ?? '')?.kind === 'leaf';
    return this.rules.find(
      (rule) => rule.by === 'value' && matchesPattern(rule.pattern.slice(0, -1), inside) && inModel(rule),
    );
  }

  /** The names from which `ruleInside` adds. */
  listInside(path: Path, branch: Branch): NameList | undefined {
    const rule = this.ruleInside(path, branch);
    return rule?.listFor(rule.pattern.length > path.length + 1 ? (findModel(branch) as Branch) : branch);
  }

  show(path: Path, node: Node, parent?: Branch, shown = toViewModel(node)): ValueView {
    if (this.rules.length === 0) return shown;
    if (node.kind === 'leaf') return { ...shown, name: nameIn(this.listAt(path, 'value', parent), idOfValue(node)) };
    const text = previewBranch(node, (key, child) => ({
      key: this.#ofKey([...path, key], node),
      value: nameIn(this.listAt([...path, key], 'value', node), idOfValue(child)),
    }));
    return { ...shown, text };
  }
}

/** The child that a new one is copied from. A shared one will not do, since its copy might change with it. */
export function findModel(branch: Branch): Node | undefined {
  for (let index = branch.size - 1; index >= 0; index--) {
    const child = branch.at(index);
    if (child.kind === 'leaf' ? child.type.input !== 'none' : child.sharedId === undefined) return child;
  }
  return undefined;
}
