import { expect, test } from 'vitest';
import { NO_SLOT, Roster } from '../../../sim/engine/roster.ts';

test('a roster reuses slots, and lists its members by sequence', () => {
  const roster = new Roster();
  const [first, second, third] = [1, 2, 3].map((sequence) => ({ sequence }));
  const slot = roster.add(first);
  roster.add(second);
  const before = roster.inOrder();
  roster.free(slot);
  expect([roster.size, roster.at(slot), roster.at(NO_SLOT)]).toEqual([1, undefined, undefined]);
  expect(roster.add(third)).toBe(slot);
  expect(roster.inOrder()).toEqual([second, third]);
  expect(before).toEqual([first, second]);
});
