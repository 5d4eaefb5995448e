import { MAX_CHOICES, type Choice } from '../../../shared/ipc/names.ts';
import type { Language } from '../../../shared/messages/languages.ts';
import type { Text } from '../../../shared/messages/text.ts';
import { getChild, type Branch } from '../../../shared/values/node.ts';
import { equalsName, listEnglishLabels, listTranslations } from '../editing/synonyms.ts';
import type { Names } from './names.ts';
import { getRuleId, findMatchingNodes, type NameList, type Reached, type Rule } from './rule.ts';

const containsText = (name: string | Text, text: string, language?: Language) =>
  listTranslations(name, language).some((translation) => translation.includes(text.toLowerCase()));

/** Every entry of a list that the game knows, whether the save holds it or not. */
function* everyEntry(root: Branch, { pattern, listFor, unset }: Rule): Generator<Reached> {
  for (const { path, node: parent } of findMatchingNodes(root, pattern.slice(0, -1))) {
    if (parent.kind === 'leaf') continue;
    for (const { id } of listFor(parent)?.entries() ?? []) {
      yield { path: [...path, id], parent, node: getChild(parent, id) ?? unset! };
    }
  }
}

export function findLabels(names: Names, text: string, language?: Language): Names['labels'] {
  const englishLabels = listEnglishLabels(text, language);
  const isMatch = (name: string | Text) =>
    containsText(name, text, language) || englishLabels.some((label) => equalsName(name, label));
  return names.labels.filter(({ text: label, synonyms = [] }) => [label, ...synonyms].some(isMatch));
}

/** The places whose name holds `text`. Our word for a kind, such as "switches", finds all of that kind. */
export function* searchNames(names: Names, text: string, language?: Language): Generator<Reached> {
  for (const { pattern } of findLabels(names, text, language)) yield* findMatchingNodes(names.root, pattern);
  for (const rule of names.rules) {
    for (const place of rule.unset ? everyEntry(names.root, rule) : findMatchingNodes(names.root, rule.pattern)) {
      const [list, id] = [names.listAt(place.path, rule.by, place.parent), getRuleId(rule, place)];
      const name = id === undefined || id === list?.none ? undefined : list?.get(id);
      if (!list || !name) continue;
      const isEmpty = !rule.unset && place.node.kind === 'leaf' && place.node.type.input === 'none';
      const ofKind = rule.by === 'key' && typeof list.title !== 'string' && equalsName(list.title, text, language);
      if (!isEmpty && (ofKind || containsText(name, text, language))) yield place;
    }
  }
}

/** The entries whose id or name holds `text`, led by the one that has it as its id. */
export function searchChoices(list: NameList, text: string, language?: Language): Choice[] {
  const exact = list.get(text);
  const choices: Choice[] = exact === undefined ? [] : [{ id: text, name: exact }];
  for (const { id, name } of list.entries()) {
    if (choices.length >= MAX_CHOICES) break;
    if (id !== text && (containsText(name, text, language) || containsText(id, text))) {
      choices.push({ id, name });
    }
  }
  return choices;
}

/** The id of the only entry that is called `name`, in any letter case. */
export function findIdByName(list: NameList, name: string, language?: Language): string | undefined {
  const entries = [...list.entries()].filter((entry) => equalsName(entry.name, name, language));
  return entries.length === 1 ? entries[0]?.id : undefined;
}
