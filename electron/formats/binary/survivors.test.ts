import { describe, expect, test } from 'vitest';
import { diffNodes } from '../../../shared/values/diff.ts';
import { areEqual } from '../../../shared/values/equal.ts';
import { openDocument } from '../index.ts';
import { at, insert, remove, type } from '../testing/editing.ts';

const open = (bytes) => openDocument('save', Buffer.from(bytes));

// Each is `{ first: [hero], party: [{ friend: hero }, hero], leader: hero }`, where `hero` is `{ hp: 5 }`.
describe.each([
  [
    'Marshal',
    'BAh7CEkiCmZpcnN0BjoGRVRbBnsGSSIHaHAGOwBUaQpJIgpwYXJ0eQY7AFRbB3sGSSILZnJpZW5kBjsAVEAIQAhJIgtsZWFkZXIGOwBUQAg=',
  ],
  [
    'pickle 2',
    'gAJ9cQAoWAUAAABmaXJzdHEBXXECfXEDWAIAAABocHEESwVzYVgFAAAAcGFydHlxBV1xBih9cQdYBgAAAGZyaWVuZHEIaANzaANlWAYAAABsZWFkZXJxCWgDdS4=',
  ],
  [
    'pickle 4',
    'gASVQQAAAAAAAAB9lCiMBWZpcnN0lF2UfZSMAmhwlEsFc2GMBXBhcnR5lF2UKH2UjAZmcmllbmSUaANzaANljAZsZWFkZXKUaAN1Lg==',
  ],
])('%s', (_, base64) => {
  const original = open(Buffer.from(base64, 'base64'));
  const HERO_POINTERS = ['/first/0', '/party/0/friend', '/party/1', '/leader'];

  test.each(['/first/0', '/first', '/party/0', '/party/1', '/leader'])(
    'taking back the saved removal of %s shares the object again',
    (pointer) => {
      const saved = open(remove(original, pointer).bytes());
      const restored = diffNodes(original.root, saved.root).reduceRight(
        (document, { undo }) => document.apply(undo),
        saved,
      );
      expect(areEqual(restored.root, original.root)).toBe(true);
      const edited = open(type(restored, '/leader/hp', '9').bytes());
      expect(HERO_POINTERS.map((hero) => at(edited, `${hero}/hp`).text)).toEqual(['9', '9', '9', '9']);
    },
  );

  test('a duplicate stays a copy when it is applied to a later version', () => {
    const later = open(insert(original, '/first/1', at(original, '/leader/hp')).bytes());
    const edited = type(insert(later, '/party/2', at(original, '/party/1')), '/party/2/hp', '9');
    expect([at(edited, '/leader/hp').text, at(edited, '/party/2/hp').text]).toEqual(['5', '9']);
  });
});
