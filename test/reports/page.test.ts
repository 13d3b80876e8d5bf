import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  arrivals,
  deployment,
  job,
  preemption,
  queue,
  resultsOf,
  settings,
  temporaryFolder,
  yamlOf,
} from './scenarios.ts';

const executablePath = (process.env.PATH ?? '')
  .split(path.delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => path.join(folder, name)))
  .find((file) => fs.existsSync(file));

const HOSTILE = '</script><img src=x onerror="window.hacked=1">';
const busy = [
  settings({ timeline: [{ at: '20m', kubectl: 'label node pool-0 step=one' }] }),
  preemption.slice(1),
  queue('other', { cpu: 1 }),
  deployment('web', 1, { cpu: 0 }),
  arrivals('more', '10m', 8, job('', { queue: 'other' }), HOSTILE),
];

describe.runIf(executablePath)('report.html in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
  }, 60_000);
  afterAll(() => browser.close());

  async function open(objects, options = {}) {
    const { out } = await resultsOf(...objects);
    return visit(path.join(out, 'report.html'), options);
  }

  async function visit(file, options = {}) {
    const page = await browser.newPage({ offline: true, ...options });
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => faults.push(message.text()));
    page.on('request', (request) => request.isNavigationRequest() || faults.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    return { page, faults };
  }

  test('draws every view of every chart offline, and keeps names as text', async () => {
    const { page, faults } = await open(busy);
    expect(await page.locator('.chart:has(canvas) h3').allTextContents()).toEqual([
      ...['Throughput', 'Backlog', 'Wait distribution', 'Allocation and goodput', 'Free GPUs'],
      ...[
        'Nodes over time',
        'Usage against quota',
        'Fairness between queues',
        'Service pods',
        'Evictions and requeues',
      ],
    ]);
    for (const menu of await page.locator('select').all()) {
      for (const label of await menu.locator('option').allTextContents()) await menu.selectOption({ label });
    }
    await page.getByRole('combobox', { name: 'Wait distribution' }).selectOption('By class');
    await page.getByRole('img', { name: 'Wait distribution' }).hover();
    expect(await page.locator('.tip:visible').textContent()).toContain(HOSTILE);
    expect(await page.getByRole('cell', { name: HOSTILE }).count()).toBeGreaterThan(0);
    expect(await page.getByRole('cell', { name: 'label node pool-0 step=one' }).count()).toBe(1);
    expect(await page.locator('img').count()).toBe(0);
    expect(faults).toEqual([]);
  });

  // The script is made of its functions' source, in which the bundler may have renamed something.
  test.each([
    ['report.html', ['run']],
    ['sweep.html', ['sweep', '--seeds', '2', '--vary', 'NodePool/pool.spec.count=1,2']],
  ])('%s works as the bundled command writes it', async (name, command) => {
    const out = temporaryFolder();
    execFileSync(process.execPath, ['dist/cli/main.js', ...command, '--out', out, '-f', '-'], {
      input: yamlOf(busy),
      stdio: 'pipe',
    });
    const { page, faults } = await visit(path.join(out, name));
    const plots = await page.locator('.chart .u-over').all();
    expect(plots.length).toBeGreaterThan(0);
    expect(plots.length).toBe(await page.locator('.chart').count());
    for (const menu of await page.locator('select').all()) await menu.selectOption({ index: 1 });
    for (const plot of plots) await plot.hover();
    expect(faults).toEqual([]);
  });

  test('zooms all time charts together, and back', async () => {
    const { page } = await open(busy);
    const ranges = async () =>
      new Set(await page.locator('[data-range]').evaluateAll((all) => all.map((one) => one.dataset.range)));
    const whole = await ranges();
    const area = page.locator('.u-over').first();
    await area.hover({ position: { x: 100, y: 50 } });
    await page.mouse.down();
    await area.hover({ position: { x: 200, y: 50 } });
    await page.mouse.up();
    await page.getByRole('combobox', { name: 'Backlog' }).selectOption({ index: 1 });
    const zoomed = await ranges();
    expect(zoomed.size).toBe(1);
    expect(zoomed).not.toEqual(whole);
    await area.dblclick();
    expect(await ranges()).toEqual(whole);
  });

  test('follows a dark scheme on screen but not on paper, and fits a phone', async () => {
    const { page } = await open(busy, { colorScheme: 'dark', viewport: { width: 390, height: 800 } });
    const ink = () => page.evaluate(() => getComputedStyle(document.body).color);
    expect(await ink()).toBe('rgb(232, 235, 241)');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await page.emulateMedia({ media: 'print' });
    expect(await ink()).toBe('rgb(23, 27, 36)');
  });

  test('opens for a run in which nothing happens', async () => {
    const { page, faults } = await open([preemption.slice(0, 2)]);
    expect(await page.locator('body').innerText()).not.toMatch(/NaN|undefined|null/);
    expect(faults).toEqual([]);
  });
});
