const ALPHABET = 'bcdfghjklmnpqrstvwxz2456789';
const SUFFIXES = 14_348_907;
/** It shares no factor with `SUFFIXES`, so no two sequence numbers within that range give the same suffix. */
const STRIDE = 8_868_113;
const LONGEST_PREFIX = 58;

function spelled(value: number, length: number): string {
  let text = '';
  for (let rest = value; text.length < length; rest = Math.floor(rest / ALPHABET.length))
    text += ALPHABET[rest % ALPHABET.length];
  return text;
}

/** A name as `generateName` makes it, but the same in every run. */
export function generatedName(prefix: string, sequence: number): string {
  return prefix.slice(0, LONGEST_PREFIX) + spelled((((sequence + 1) % SUFFIXES) * STRIDE) % SUFFIXES, 5);
}

/** Looks like a `pod-template-hash`. It is FNV-1a, twice. */
export function hashOf(text: string): string {
  let forward = 0x811c9dc5;
  let backward = forward;
  for (let at = 0; at < text.length; at++) {
    forward = Math.imul(forward ^ text.charCodeAt(at), 0x01000193);
    backward = Math.imul(backward ^ text.charCodeAt(text.length - 1 - at), 0x01000193);
  }
  return spelled(forward >>> 0, 5) + spelled(backward >>> 0, 5);
}
