const FIRST_ITEM = /(?:^\s*|"items":\s*)\[\r?\n([ \t]+)\{/;

/**
 * The lines on which the objects of a streamed JSON file start, which its parser does not tell. They open a brace at
 * the indentation of a List's items or, where the items have no lines of their own, at the margin.
 */
export class ObjectLines {
  readonly #starts: number[] = [];
  readonly #indent: string;
  /** The start of the last line, while it is too short to tell. */
  #undecided: string | undefined = '';
  #line = 1;

  /** `head` is enough of the file to show its layout. */
  constructor(head: string) {
    this.#indent = FIRST_ITEM.exec(head)?.[1] ?? '';
  }

  /** Takes the next piece of the file. */
  scan(chunk: string): void {
    const text = (this.#undecided ?? '') + chunk;
    const opening = `${this.#indent}{`;
    let start = 0;
    if (this.#undecided !== undefined && text.startsWith(opening)) this.#starts.push(this.#line);
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', start)) {
      start = end + 1;
      this.#line++;
      if (text.startsWith(opening, start)) this.#starts.push(this.#line);
    }
    const isShort = (start > 0 || this.#undecided !== undefined) && text.length - start < opening.length;
    this.#undecided = isShort ? text.slice(start) : undefined;
  }

  /** Of the file's `item`th item, which is in its `root`th value. Both count from 0. */
  lineOf(item: number, root: number): number | undefined {
    return this.#starts[this.#indent ? item : root];
  }
}
