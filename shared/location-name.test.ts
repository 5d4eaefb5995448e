import { expect, test } from 'vitest';
import { formatLocation } from './location-name.ts';

test.each([
  ['Level_MonocoStation', 'Monoco Station'],
  ['Level_Lumiere_Main_V2', 'Lumiere'],
  ['SmallLevel_SacredRiver', 'Sacred River'],
  ['Level_Main', 'Main'],
  ['Crossroads_47', 'Crossroads 47'],
  ['minecraft:the_nether', 'The Nether'],
  ['res://levels/old_mill.tscn', 'Old Mill'],
  ['/Game/Maps/UIHarbour', 'UI Harbour'],
  ['Level_3', 'Level 3'],
  ['E1M1', 'E1M1'],
  ["McDuff's farm", "McDuff's farm"],
  ['港口', '港口'],
  ['_', '_'],
])('the location %s is shown as %s', (location, expected) => {
  expect(formatLocation(location)).toBe(expected);
});
