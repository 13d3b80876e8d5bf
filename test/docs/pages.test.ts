import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { inputsOf, validate } from '../../index.ts';

const PAGES = ['README.md', ...fs.readdirSync('docs').flatMap((file) => (file.endsWith('.md') ? `docs/${file}` : []))];

const textOf = (page) => fs.readFileSync(page, 'utf8');

/** As GitHub makes them from the headings. */
function anchorsOf(page) {
  const headings = textOf(page).match(/(?<=^#+ ).*/gm);
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const links = textOf(page).match(/(?<=\]\()(?!https:)[^)]+/g) ?? [];
  const broken = links.filter((link) => {
    const [file, anchor] = link.split('#');
    const target = file ? path.join(path.dirname(page), file) : page;
    return !fs.existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test('the README lists every page', () => {
  expect(PAGES.slice(1).filter((page) => !textOf('README.md').includes(`(${page})`))).toEqual([]);
});

test.each(['docs/scenarios.md', 'docs/autoscaling.md', 'docs/scheduler.md'])(
  'the manifests of %s are valid',
  (page) => {
    const manifests = textOf(page).match(/(?<=```yaml\n)apiVersion[^`]*/g);
    const text = manifests.join('---\n').replace(/^ *include: .*\n/m, '');
    expect(validate(inputsOf(text)).errors).toEqual([]);
  },
);
