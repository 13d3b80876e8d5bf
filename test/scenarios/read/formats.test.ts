import { gzipSync } from 'node:zlib';
import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { loadScenario, parseScenario } from '../../../scenarios/load.ts';
import { parseText } from '../../../scenarios/read/file-parser.ts';
import { placeOf } from '../../../scenarios/read/locate.ts';
import { parseJsonStream, parseYamlStream } from '../../../scenarios/read/parse-stream.ts';
import { parseYaml } from '../../../scenarios/read/yaml.ts';
import { DUMPED, errorsIn, folderWith, manifestsOf, namesIn, node, pod, podSpec, yaml } from '../input.ts';

const items = [node('a'), pod('p', podSpec(), { annotations: { note: 'Zürich "}], \n- x' } })];
const list = { apiVersion: 'v1', items, kind: 'List', metadata: { resourceVersion: '' } };

describe('YAML follows kubectl', () => {
  test.each([
    ['[yes, No, on, OFF, y, "yes"]', [true, false, true, false, true, 'yes']],
    ['[010, 0o10, 0x1F, 1_000, 08, 1e3, -.5]', [8, 8, 31, 1000, 8, 1000, -0.5]],
    ['[2025-03-01, 1:30, 1Gi, 500m, ~]', ['2025-03-01', '1:30', '1Gi', '500m', null]],
    ['{a: 1, a: 2}', { a: 2 }],
    ['[&x {a: 1}, {<<: *x, b: !!str 2}]', [{ a: 1 }, { a: 1, b: '2' }]],
  ])('%s', (text, wanted) => expect(parseYaml(text)).toEqual([wanted]));
});

describe('every way of saving the same objects gives the same scenario', () => {
  const blocks = items.map((item) => dump(item));
  test.each(
    Object.entries({
      'documents.yaml': `# comment\n---\n${blocks.join('--- # next\n---\n# Source: empty.yaml\n---\n')}...\n`,
      'windows.yaml': `\uFEFF${blocks.join('---\n').replaceAll('\n', '\r\n')}`,
      'directive.yaml': `%YAML 1.1\n---\n${blocks.join('---\n')}`,
      'list.yaml': dump(list),
      'list.json': JSON.stringify(list, null, '\t'),
      'marked.json': `\uFEFF${JSON.stringify(list)}`,
      'array.json': JSON.stringify(items),
      'lines.json': items.map((item) => JSON.stringify(item, null, 2)).join('\n'),
      'nested.json': JSON.stringify({ kind: 'List', items: [list] }),
      'list.json.gz': gzipSync(JSON.stringify(list)),
    }),
  )('%s', async (name, content) => {
    const folder = folderWith({ [name]: Buffer.from(content) });
    expect(manifestsOf(await loadScenario([folder]))).toEqual(manifestsOf(parseScenario(yaml(...items))));
  });

  test('the items of a typed list take its kind', () => {
    const { kind, apiVersion, ...item } = node('a');
    expect(parseScenario(yaml({ apiVersion, kind: 'NodeList', items: [item] })).setup).toEqual([node('a')]);
  });
});

describe('a stream gives the objects of the whole text, wherever it is cut', () => {
  async function* chunks(text, size) {
    for (let at = 0; at < text.length; at += size) yield text.slice(at, at + size);
  }
  const values = ({ documents, problems }) => [...documents.map(({ value }) => value), ...problems];

  test.each([
    ['JSON List', parseJsonStream, JSON.stringify(list, null, 4)],
    [
      'two JSON Lists and an object',
      parseJsonStream,
      [list, list, items[0]].map((one) => JSON.stringify(one)).join('\n'),
    ],
    ['YAML List', parseYamlStream, dump(list, { noArrayIndent: true })],
    ['indented YAML List with CRLF', parseYamlStream, dump(list).replaceAll('\n', '\r\n')],
    ['YAML List that opens with its items', parseYamlStream, dump({ items, kind: 'List' })],
    [
      'YAML documents around a List',
      parseYamlStream,
      [items[0], list, list, items[1]].map((one) => dump(one)).join('---\n'),
    ],
  ])('%s', async (_name, parse, text) => {
    for (const size of [1, 2, 3, 7, 64, 1e6])
      expect(values(await parse(chunks(text, size), 'big'))).toEqual(values(parseText(text, 'big')));
  });

  test.each([
    ['a List', JSON.stringify(list, null, 4)],
    ['an array with CRLF', JSON.stringify(items, null, '\t').replaceAll('\n', '\r\n')],
    ['objects in a row', items.map((item) => JSON.stringify(item, null, 2)).join('\n')],
    ['Lists on a line each', [list, list].map((one) => JSON.stringify(one)).join('\n')],
  ])('the objects of %s in JSON know their lines', async (_name, text) => {
    const lines = parseText(text, 'big').documents.map((document) => placeOf(document, []).line);
    for (const size of [1, 2, 3, 7, 64, 1e6]) {
      const { documents } = await parseJsonStream(chunks(text, size), 'big', text);
      // A small file's object is placed at its first field, which is on the line after its brace.
      const offset = text.includes('{"') ? 0 : 1;
      expect(documents.map(({ source }) => source.line + offset)).toEqual(lines);
    }
  });

  test('a List that arrives one whole item at a time is not held until its end', async () => {
    const item = `${JSON.stringify({ kind: 'Secret', data: { key: 'x'.repeat(2 ** 20) } })},`;
    async function* oneByOne() {
      yield* ['{"items": [', ...Array(70).fill(item), '{"kind": "Secret"}]}'];
    }
    expect((await parseJsonStream(oneByOne(), 'big')).documents).toHaveLength(71);
  });

  test('nesting without end is refused as it arrives', async () => {
    async function* endless() {
      for (;;) yield '{"a": ['.repeat(100);
    }
    await expect(parseJsonStream(endless(), 'big')).rejects.toThrow(/nested more than/);
  });

  test('a dump that is cut short is an error that quotes none of it', async () => {
    const { problems } = await parseJsonStream(chunks(JSON.stringify(list).slice(0, -70), 50), 'big');
    expect(problems).toEqual([expect.objectContaining({ message: 'not valid JSON after 1 objects' })]);
  });

  test.each([
    ['big.json', JSON.stringify],
    ['big.yaml', dump],
  ])('a large %s loads', async (name, print) => {
    const env = [{ name: 'BULK', value: 'x'.repeat(100_000) }];
    const pods = Array.from({ length: 100 }, (_, index) =>
      pod(`p${index}`, { containers: [{ name: 'c', env: [...env].map((one) => ({ ...one })) }] }, DUMPED),
    );
    const scenario = await loadScenario([folderWith({ [name]: print({ ...list, items: pods }) })]);
    expect(namesIn(scenario)).toEqual(pods.map(({ metadata }) => metadata.name));
  });
});

describe('text that is no manifest', () => {
  test.each([
    ['a tab', 'kind: Pod\nspec:\n\tcontainers: []', /:3: not valid YAML.*indent with spaces/],
    ['an open bracket', '{"kind": "Pod",\n "spec": {', /:2: not valid JSON/],
    ['a table from kubectl', 'NAME   STATUS\nnode1  Ready', /:\d: not a Kubernetes object.*-o json/],
    ['a Markdown fence', '```yaml\nkind: Pod\n```', /remove the ``` lines/],
    ['a JSON comment', '// pods\n{\n"kind": "Pod"\n}', /remove the \/\//],
    ['UTF-16', Buffer.from('kind: Pod', 'utf16le').toString(), /save the file as UTF-8/],
    ['a template block', 'kind: Pod\n{{- if .Values.on }}\nspec: {}\n{{- end }}', /:2: this is an unrendered template/],
    [
      'a template value',
      'apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ .Release.Name }}',
      /:4: this is an unrendered/,
    ],
    ['an alias inside itself', 'kind: Pod\nspec: &a {again: *a}', /inside itself/],
    ['deep nesting', `kind: Pod\nspec: ${'['.repeat(5000)}${']'.repeat(5000)}`, /simplify/],
    ['deep JSON', `{"kind": "Pod", "spec": ${'['.repeat(5000)}${']'.repeat(5000)}}`, /nested more than 100 deep/],
  ])('%s', (_name, text, wanted) => expect(errorsIn(text)).toEqual([expect.stringMatching(wanted)]));

  test('aliases that expand without bound are refused once, however often they are repeated', () => {
    const levels = Array.from(
      { length: 12 },
      (_, level) => `l${level + 1}: &l${level + 1} [${Array(9).fill(`*l${level}`)}]`,
    );
    const bomb = `kind: List\nl0: &l0 x\n${levels.join('\n')}\nitems: [${Array(5000).fill('{a: *l12}')}]`;
    expect(errorsIn(bomb)).toEqual([expect.stringMatching(/aliases/)]);
  });

  test('braces in a comment or a string are not a template', () => {
    const text = yaml(pod('p', podSpec(), { annotations: { alert: '{{ $labels.instance }}' } }));
    expect(errorsIn(`# {{ .Values.x }}\n${text}`)).toEqual([]);
  });

  test('a missing file suggests the one that is there', async () => {
    const folder = folderWith({ 'nodes.yaml': node('a') });
    await expect(loadScenario([`${folder}/node.yaml`])).rejects.toThrow(/no such file; did you mean .*nodes.yaml/);
  });

  test('an empty input and an unrendered kustomization are errors', async () => {
    expect(() => parseScenario('# nothing\n')).toThrow(/holds no objects/);
    await expect(loadScenario([folderWith({ 'kustomization.yaml': 'resources: []' })])).rejects.toThrow(
      /kustomize build/,
    );
  });
});
