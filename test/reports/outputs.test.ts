import fs from 'node:fs';
import path from 'node:path';
import Papa from 'papaparse';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CsvWriter, toCsv } from '../../reports/csv.ts';
import { readSummary } from '../../reports/saved-summary.ts';
import { renderTerminal } from '../../reports/terminal.ts';
import { formatSeconds } from '../../reports/text.ts';
import { run } from '../../studies/run.ts';
import {
  arrivals,
  flavor,
  job,
  pod,
  pool,
  preemption,
  queue,
  resultsOf,
  scenarioOf,
  settings,
  summaryOf,
  temporaryFolder,
} from './scenarios.ts';

const rowsOf = (text) => Papa.parse(text, { header: true, skipEmptyLines: true, dynamicTyping: true }).data;
const FILES = ['jobs.csv', 'metrics.prom', 'report.html', 'summary.json', 'summary.md', 'timeline.csv'];
const small = scenarioOf(settings(), pool(1), pod('a'));

describe('the files', () => {
  test('tell the same story as the summary', async () => {
    const { summary, out, read } = await resultsOf(preemption);
    expect(readSummary(out)).toEqual(summary);
    expect(rowsOf(read('jobs.csv'))).toMatchObject([
      { name: 'winner', kind: 'Job', queue: 'main', priority: 100, state: 'succeeded', submit: 600, end: 900, wait: 0 },
      { name: 'victim', start: 0, end: 7200, duration: 6300, totalWait: 300, admissionWait: 0, recordedWait: null },
    ]);
    expect(rowsOf(read('pods.csv'))).toMatchObject([
      { job: 'victim', node: 'pool-0', state: 'preempted', cpu: 1, gpu: 6, stopped: 600 },
      { job: 'winner', state: 'succeeded' },
      { job: 'victim', started: 900 },
    ]);
    const timeline = rowsOf(read('timeline.csv'));
    expect(timeline.at(-1)).toMatchObject({ time: 7200, jobsSucceeded: 2, evictions: 1, requeues: 1, cost: 24 });
    expect(timeline.find(({ time }) => time === 300)).toMatchObject({ 'allocation.cpu': 1, 'goodput.cpu': 0 });
    expect(timeline.find(({ time }) => time === 720)).toMatchObject({
      jobsWaiting: 1,
      strandedGpus: 3,
      'goodput.cpu': 1,
    });
    expect(rowsOf(read('events.csv'))).toContainEqual(
      expect.objectContaining({ time: 600, name: 'victim', reason: 'JobInterrupted' }),
    );
    expect(read('summary.md')).toContain('| Evictions | 1 Preempted; 1 requeue |');
  });

  test('list jobs that were rejected or still wait', async () => {
    const { read } = await resultsOf(settings(), pool(1), pod('huge', { cpu: 2 }), pod('Bad_Name'), pod('fine'));
    expect(rowsOf(read('jobs.csv'))).toMatchObject([
      { state: 'rejected', wait: null },
      { name: 'fine' },
      { name: 'huge', state: 'waiting', start: null, end: null, wait: 60, mainCause: 'noRoom:cpu' },
    ]);
  });

  test("restart Kueue's wait at a requeue in the Prometheus text", async () => {
    const lines = (await resultsOf(preemption)).read('metrics.prom').split('\n');
    const low = 'cluster_queue="main",priority_class=""';
    expect(lines).toEqual(
      expect.arrayContaining([
        `kueue_admitted_workloads_total{${low}} 2`,
        `kueue_admission_wait_time_seconds_sum{${low}} 300`,
        `kueue_admission_wait_time_seconds_bucket{${low},le="160"} 1`,
        `kueue_admission_wait_time_seconds_bucket{${low},le="320"} 2`,
        'kueue_preempted_workloads_total{preempting_cluster_queue="main",reason="InClusterQueue"} 1',
        'scheduler_pod_scheduling_sli_duration_seconds_count 3',
      ]),
    );
  });

  test('show each spell of running and waiting in the Perfetto trace', async () => {
    const { traceEvents } = JSON.parse((await resultsOf(preemption)).read('trace.json'));
    const { tid } = traceEvents.find(({ name }) => name === 'victim');
    const slices = traceEvents
      .filter((event) => event.tid === tid)
      .map(({ name, ts, dur }) => [name, ts / 1e6, dur / 1e6]);
    expect(slices).toEqual([
      ['victim', 0, 7200],
      ['running', 0, 600],
      ['waiting', 600, 300],
      ['running', 900, 6300],
    ]);
  });

  test('are written fast exactly as csv-stringify would', () => {
    const texts = ['plain', '', 'a,b', '"q"', '=1+1', '-x', '@a', 'é', 'x'.repeat(300_000)];
    const times = [0, 1, 10, 999_999, 1_000_000, 1_500_000, 1_000_000_000_000_001];
    const chunks = [];
    const csv = new CsvWriter((chunk) => chunks.push(Buffer.from(chunk)), ['header']);
    const expected = [['header']];
    for (const text of texts) {
      for (const time of times) {
        csv.text(text);
        csv.word(text);
        csv.numbered(text || 'job', 12);
        csv.millionths(time);
        csv.count(time);
        csv.endRow();
        const decimal = `${Math.floor(time / 1e6)}.${String(time % 1e6).padStart(6, '0')}`.replace(/\.?0*$/, '');
        expected.push([text, text, `${text || 'job'}-12`, decimal, time]);
      }
    }
    csv.flush();
    expect(Buffer.concat(chunks).toString() === toCsv(expected)).toBe(true);
  });
});

test("users' names stay text in the terminal, CSV and Markdown", async () => {
  const names = ['=cmd|"/c calc"!A1', '\u001b[2Jgone\u009bline', '<img src=x> | @team', '__proto__'];
  const { summary, read } = await resultsOf(
    settings(),
    pool(1),
    names.map((name, at) => arrivals(`source${at}`, '1s', 1, pod(''), name)),
  );
  expect(Object.keys(summary.by.class)).toContain('__proto__');
  expect(renderTerminal(summary).replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  expect(
    rowsOf(read('jobs.csv'))
      .map((row) => row.class)
      .sort(),
  ).toEqual([` [2Jgone line`, `'${names[0]}`, names[2], names[3]]);
  expect(read('summary.json').replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  expect(JSON.parse(read('summary.json'))).toEqual(summary);
  expect(read('summary.md')).toContain('&#60;img src=x&#62; \\| @<!-- -->team');
});

test('the terminal summary shows a goodput of 0', () => {
  const failing = pod('a');
  failing.metadata.annotations['kubecast/exit-code'] = '1';
  expect(renderTerminal(summaryOf(pool(1), failing))).toMatch(/^Goodput +0%$/m);
});

test('the terminal summary fits one screen, however many queues there are', () => {
  const queues = Array.from({ length: 40 }, (_, at) => [
    ...queue(`team-${at}`, { cpu: 1 }),
    arrivals(`work-${at}`, '10s', 30, job('', { queue: `team-${at}` })),
  ]);
  const summary = summaryOf(settings({ until: '10m' }), pool(30), flavor, ...queues, pod('huge', { cpu: 2 }));
  const lines = renderTerminal(summary, { width: 80 }).split('\n');
  expect(lines.length).toBeLessThanOrEqual(40);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
  expect(renderTerminal(summary, { color: true })).toContain('\u001b[31m');
});

test.each([
  [0.25, '250ms'],
  [59.99, '1m'],
  [200, '3m20s'],
  [3599.9, '1h'],
  [7190, '2h'],
  [187_200, '2d4h'],
])('%d seconds read as %s', (seconds, text) => {
  expect(formatSeconds(seconds)).toBe(text);
});

describe('--out', () => {
  const listing = (folder) => fs.readdirSync(folder).sort();

  test('replaces earlier results, removes stale ones and leaves other files alone', async () => {
    const { out } = await resultsOf(preemption);
    fs.writeFileSync(path.join(out, 'events.csv'), 'my own events');
    fs.writeFileSync(path.join(out, 'notes.txt'), 'mine');
    await run(small, { out });
    expect(listing(out)).toEqual([...FILES, 'events.csv', 'notes.txt'].sort());
    expect(readSummary(out).jobs.submitted).toBe(1);
  });

  test.each(FILES)("refuses to overwrite someone else's %s", async (name) => {
    const out = temporaryFolder();
    fs.writeFileSync(path.join(out, name), 'name,submit,duration\n');
    await expect(run(small, { out })).rejects.toThrow(`${name} is not a kubecast result`);
    expect(listing(out)).toEqual([name]);
    expect(fs.readFileSync(path.join(out, name), 'utf8')).toBe('name,submit,duration\n');
  });

  test('keeps the earlier results whole when the disk fills up', async () => {
    const { out, summary } = await resultsOf(preemption);
    const before = listing(out);
    const write = fs.writeFileSync;
    const full = vi.spyOn(fs, 'writeFileSync').mockImplementation((file, content) => {
      if (content.length > 20_000) throw new Error('ENOSPC: no space left on device, write');
      write(file, content);
    });
    onTestFinished(() => full.mockRestore());
    await expect(run(small, { out })).rejects.toThrow(/cannot write .*: no space left on device/);
    expect(listing(out)).toEqual(before);
    expect(readSummary(out)).toEqual(summary);
  });

  test('leaves nothing behind when the run is aborted', async () => {
    const out = temporaryFolder();
    const controller = new AbortController();
    const scenario = scenarioOf(settings(), pool(9), arrivals('work', '10s', 5_000_000, pod('')));
    await expect(
      run(scenario, { out, signal: controller.signal, onProgress: () => controller.abort() }),
    ).rejects.toThrow(/abort/);
    expect(listing(out)).toEqual([]);
  });

  test('is not read back under another schemaVersion', async () => {
    const { out, summary } = await resultsOf(preemption);
    fs.writeFileSync(path.join(out, 'summary.json'), JSON.stringify({ ...summary, schemaVersion: 99 }));
    expect(() => readSummary(out)).toThrow(/schemaVersion 99/);
  });
});
