import { stripVTControlCharacters } from 'node:util';

/** Stands in for `string-width` in the bundle. yargs measures only our own help, and Unicode's tables are slow to load. */
export default function textWidth(text: string): number {
  return stripVTControlCharacters(text).length;
}
