import { dump } from 'js-yaml';
import type { ApiResource } from '../../sim/model/api-resources.ts';
import { labelOf, type Manifest } from '../../sim/model/meta.ts';
import { plain } from '../text.ts';
import { type Column, columnsOf } from './columns.ts';
import { labelPairs, NONE } from './fields.ts';

/** The objects of one kind. They are made one at a time, as there may be millions. */
export interface Listing {
  resource: ApiResource;
  objects: Iterable<Manifest>;
}

interface TableOptions {
  wide?: boolean;
  showNamespace?: boolean;
  showLabels?: boolean;
  /** Labels that each get a column. */
  labelColumns?: readonly string[];
  noHeaders?: boolean;
  /** The moment that ages count to, in milliseconds since 1970. */
  now: number;
}

/** As in kubectl, a long table is aligned a page at a time, and its columns only ever widen. */
const PAGE_ROWS = 5000;
const GAP = 3;
const NARROWEST = 6;

/** A table for each kind that has objects, in pieces of text. */
export function* printTables(listings: readonly Listing[], options: TableOptions): Generator<string> {
  let separator = '';
  for (const { resource, objects } of listings) {
    const columns = tableColumns(resource, listings.length > 1, options);
    const widths = columns.map(() => NARROWEST - GAP);
    let isFirst = true;
    const rowOf = (object: Manifest) => columns.map((column) => plain(column.cell(object, options.now)));
    for (const rows of pagesOf(objects, rowOf)) {
      if (isFirst && !options.noHeaders) rows.unshift(columns.map((column) => column.header));
      yield (isFirst ? separator : '') + aligned(rows, widths);
      isFirst = false;
      separator = options.noHeaders ? '' : '\n';
    }
  }
}

function tableColumns(resource: ApiResource, showKind: boolean, options: TableOptions): Column[] {
  const prefix = showKind ? `${qualifiedKind(resource)}/` : '';
  const columns = columnsOf(resource.kind).filter((column) => options.wide || !column.wide);
  if (resource.kind !== 'Event') columns.unshift({ header: 'NAME', cell: ({ metadata }) => prefix + metadata.name });
  if (options.showNamespace && resource.namespaced)
    columns.unshift({ header: 'NAMESPACE', cell: ({ metadata }) => metadata.namespace ?? '' });
  for (const key of options.labelColumns ?? []) {
    const header = plain(key.slice(key.indexOf('/') + 1).toUpperCase());
    columns.push({ header, cell: ({ metadata }) => labelOf(metadata.labels, key) ?? '' });
  }
  if (options.showLabels)
    columns.push({ header: 'LABELS', cell: ({ metadata }) => labelPairs(metadata.labels).join() || NONE });
  return columns;
}

function* pagesOf(objects: Iterable<Manifest>, rowOf: (object: Manifest) => string[]): Generator<string[][]> {
  let page: string[][] = [];
  for (const object of objects) {
    if (page.push(rowOf(object)) < PAGE_ROWS) continue;
    yield page;
    page = [];
  }
  if (page.length > 0) yield page;
}

function aligned(rows: string[][], widths: number[]): string {
  for (const row of rows)
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index], cell.length);
  const lines = rows.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index] + GAP))
      .join('')
      .trimEnd(),
  );
  return `${lines.join('\n')}\n`;
}

function qualifiedKind({ kind, group }: ApiResource): string {
  return group ? `${kind.toLowerCase()}.${group}` : kind.toLowerCase();
}

export function* printNames(listings: readonly Listing[]): Generator<string> {
  for (const { resource, objects } of listings)
    for (const { metadata } of objects) yield `${qualifiedKind(resource)}/${plain(metadata.name)}\n`;
}

/** Always a List, also of one object. */
export function* printJson(listings: readonly Listing[]): Generator<string> {
  yield '{\n    "apiVersion": "v1",\n    "items": [';
  let separator = '';
  for (const { objects } of listings) {
    for (const object of objects) {
      // Two arrays around it give an item its indentation.
      yield separator +
        escapeControls(JSON.stringify([[object]], null, 4).slice('[\n    ['.length, -'\n    ]\n]'.length));
      separator = ',';
    }
  }
  yield `${separator && '\n    '}],\n    "kind": "List",\n    "metadata": {\n        "resourceVersion": ""\n    }\n}\n`;
}

/** JSON.stringify leaves the upper control characters as they are, and terminals act on them. */
function escapeControls(json: string): string {
  return json.replace(/[\u007f-\u009f]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
}

export function* printYaml(listings: readonly Listing[]): Generator<string> {
  yield 'apiVersion: v1\nitems:';
  let isEmpty = true;
  for (const { objects } of listings) {
    for (const object of objects) {
      const options = {
        noArrayIndent: true,
        noRefs: true,
        sortKeys: true,
        skipInvalid: true,
        lineWidth: -1,
        quotingType: '"',
      } as const;
      yield (isEmpty ? '\n' : '') + dump([object], options);
      isEmpty = false;
    }
  }
  yield `${isEmpty ? ' []\n' : ''}kind: List\nmetadata:\n  resourceVersion: ""\n`;
}
