import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { InputError } from '../../scenarios/input-error.ts';
import { parseScenario } from '../../scenarios/load.ts';
import { withDraws } from '../../sim/model/draws.ts';
import { summarize } from '../../studies/run.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'traces-'));
afterAll(() => rmSync(folder, { recursive: true }));
let files = 0;

function fileOf(content, extension = '') {
  const file = path.join(folder, `${files++}${extension}`);
  writeFileSync(file, content);
  return file;
}

function scenarioOf(text, spec = {}, others = '') {
  const trace = { apiVersion: 'kubecast/v1', kind: 'Trace', metadata: { name: 'h' }, spec };
  spec.file ??= [text].flat().map((content) => fileOf(content));
  return parseScenario(`${JSON.stringify(trace)}\n---\n${others}`);
}

/** What a trace submits, with times in seconds. */
function jobsIn({ sources: [source] }, seed = 1) {
  const jobs = [];
  for (const cursor = source.open(seed); cursor.time < Infinity; cursor.advance()) {
    const manifest = withDraws(cursor.template.manifest, cursor.draws);
    const pod = manifest.spec.template?.spec;
    jobs.push({
      name: cursor.name,
      at: cursor.time / 1e6,
      duration: cursor.draws[0] / 1e6,
      pods: manifest.spec.parallelism,
      requests: pod?.containers[0].resources?.requests,
      waited: cursor.recordedWait / 1e6,
      class: cursor.template.className,
      manifest,
      pod,
    });
  }
  return jobs;
}

const jobsOf = (text, spec, others) => jobsIn(scenarioOf(text, spec, others));
const node = (allocatable) =>
  `{apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: ${allocatable}}}`;

describe('csv', () => {
  const TWO_JOBS = [
    { at: 0, duration: 1250.5, requests: { cpu: '1500m' } },
    { at: 3600, duration: 60, requests: { cpu: '2' } },
  ];
  test.each([
    ['plain', 'submit,duration,cpu\n0,1250.5,1.5\n3600,60,2\n'],
    ['a BOM and CRLF', '\uFEFFsubmit,duration,cpu\r\n0,1250.5,1.5\r\n3600,60,2'],
    ['tabs and capitals', 'Submit\tDURATION\t CPU \n0\t1250.5\t1.5\n3600\t60\t2\n'],
    ['semicolons and decimal commas', 'submit;duration;cpu\n0;1.250,5;1,5\n3.600;60;2\n'],
    ['thousands commas', 'submit,duration,cpu\n0,"1,250.5",1.5\n"3,600",60,2\n'],
    [
      'a title, gaps and totals',
      'Jobs, March\n\nsubmit,duration,cpu\n,,\n0,1250.5,1.5\n\n3600,60,2\nTotal,1310.5,3.5\n',
    ],
    ['two files pasted together', 'submit,duration,cpu\n0,1250.5,1.5\nsubmit,duration,cpu\n3600,60,2\n'],
    ['rows out of order', 'submit,duration,cpu\n3600,60,2\n0,1250.5,1.5\n'],
    ['durations', 'submit,duration,cpu\n0s,20m50.5s,1500m\n1 hour,00:01:00,2\n'],
    ['units in the header', 'submit (h),duration,cpu (millicores)\n0,1250.5,1500\n1,60,2000\n'],
    ['ends instead of durations', 'submit,start,end,cpu\n0,10,1260.5,1.5\n3600,3600,3660,2\n'],
  ])('reads %s', (_, text) => expect(jobsOf(text)).toMatchObject(TWO_JOBS));

  test.each([
    ['2025-03-13T23:30:00Z', '2025-03-14T02:00:00+01:30'],
    ['2025-03-13 23:30:00 +0000 UTC', '2025/03/14 00:30'],
    ['13.03.2025 23:30', '14.03.2025 00:30:00'],
    ['3/13/2025 11:30 PM', '3/14/25 12:30:00 AM'],
    ['12/03/2025 23:30', '13/03/2025 00:30'],
    ['Thu, 13 Mar 2025 23:30:00 GMT', 'Mar 14, 2025, 12:30 AM'],
    ['Thu Mar 13 23:30:00 UTC 2025', '20250314003000'],
    ['1741908600', '1741912200000'],
  ])('counts from the earliest of %s and %s', (first, second) => {
    expect(jobsOf(`submit,duration\n"${second}",1\n"${first}",1\n`).map(({ at }) => at)).toEqual([0, 3600]);
  });

  test.each([
    ['submit,duration,memory\n0,1,1Gi\n0,1,16384\n', /:3: memory: "16384" is too small to be bytes.*units/],
    ['submit,duration,memory\n0,1,16GB\n', /:2: memory: "16GB" has the unknown unit/],
    ['submit,duration,memory\n0,1,unlimited\n', /:2: memory: "unlimited" is not a quantity/],
    ['submit,duration,cpu\n0,1,50%\n', /:2: cpu: "50%" is not a quantity/],
    ['submit,duration,pods\n0,1,3000000\n0,1,3000000\n', /6000000 pods at once/],
    ['submit,duration,gpu\n0,1,0.5\n', /:2: gpu: "0.5" is not a whole number/],
    ['submit,duration\n01/02/2025,1\n03/02/2025,1\n', /:2: submit: .*dateOrder/],
    ['submit,duration\n2025-02-30,1\n', /:2: submit: "2025-02-30" is not a time/],
    ['submit,duration\n2025-02-01,1\n60,1\n', /:3: submit: "60" is an offset among dates/],
    ['submit,duration\n45730.375,60\n45731.5,60\n', /spreadsheet's day numbers/],
    ['submit,duration\n0,"1,250"\n', /:2: duration: .*decimal/],
    ['submit,duration\n0,12:30\n', /:2: duration: .*HH:MM:SS/],
    ['submit,duration\n0,1,5\n', /:2: the row has 3 values/],
    ['name,submit,duration\n"a\nb",0,1\n"c,0,1\n', /:4: a quotation mark is not closed/],
    ['submit_time,duration\n0,1\n', /:1: .*no "submit" column.*columns: \{submit: submit_time\}/],
    ['submit,duration,priority\n0,1,urgent\n', /:2: priority: there is no PriorityClass "urgent"/],
    ['submit,duration\n', /no job that can be replayed/],
    [Buffer.from('submit,duration\n0,1\n', 'utf16le'), /save it as UTF-8/],
  ])('explains what is wrong with %j', (text, message) => expect(() => scenarioOf(text)).toThrow(message));

  test('takes the answers to what a file leaves open', () => {
    const text = 'Created,Minutes,RAM\n01/02/2025,"1,250",512\n03/02/2025,1,1024\n';
    const columns = { submit: 'Created', Minutes: 'duration', memory: 'ram' };
    const spec = { columns, units: { duration: 'm', memory: 'Mi' }, dateOrder: 'day-first', decimal: ',' };
    expect(jobsOf(text, spec)).toMatchObject([
      { at: 0, duration: 75, requests: { memory: '512Mi' } },
      { at: 2 * 86400, duration: 60, requests: { memory: '1Gi' } },
    ]);
  });

  test('warns of columns that it does not read', () => {
    expect(scenarioOf('submit,duration,gpus\n0,1,8\n').warnings).toEqual([expect.stringContaining('{gpu: gpus}')]);
  });

  test('reads a zipped file of many blocks, with line breaks in its cells', () => {
    const rows = Array.from({ length: 9000 }, (_, row) => `"job\r\n${row}",${row},1\r\n`);
    const jobs = jobsOf('', { file: fileOf(gzipSync(`name,submit,duration\r\n${rows.join('')}`), '.csv.gz') });
    expect(jobs.map(({ name, at }) => `${name} ${at}`)).toEqual(rows.map((_, row) => `job-${row} ${row}`));
  });

  test('fills in every column, and gives each job a valid name of its own', () => {
    const header = 'name,namespace,queue,priority,class,gang,nodeSelector,pods,example.com/fpga,submit,start,duration';
    const row = 'My Job,ml,main,7,big,yes,zone=a;disk in (ssd;nvme),4,2,0,30,60';
    const scenario = scenarioOf(`${header}\n${row}\n${row}\n`);
    const [first, second] = jobsIn(scenario);
    expect([first.name, second.name]).toEqual(['my-job', 'my-job-2']);
    expect(first).toMatchObject({ pods: 4, waited: 30, class: 'big', pod: { nodeSelector: { zone: 'a' } } });
    expect(first.pod.containers[0].resources.limits).toEqual({ 'example.com/fpga': '2' });
    expect(JSON.stringify(first.pod.affinity)).toContain('["ssd","nvme"]');
    const { namespace, labels, annotations } = first.manifest.metadata;
    expect([namespace, labels['kueue.x-k8s.io/queue-name'], annotations['kubecast/gang']]).toEqual([
      'ml',
      'main',
      'true',
    ]);
    const named = scenario.setup.find(({ metadata }) => metadata.name === labels['kueue.x-k8s.io/priority-class']);
    expect(named).toMatchObject({ kind: 'WorkloadPriorityClass', value: 7 });
  });

  test("fills in the last pod template of the Trace's own", () => {
    const role = (cpu) => ({
      template: { spec: { containers: [{ name: 'pytorch', image: 'x', resources: { limits: { cpu } } }] } },
    });
    const spec = { pytorchReplicaSpecs: { Master: role(1), Worker: role(1) } };
    const [{ manifest }] = jobsOf('submit,duration,pods,cpu\n0,60,3,4\n', {
      template: { apiVersion: 'kubeflow.org/v1', kind: 'PyTorchJob', spec },
    });
    expect(manifest.spec.pytorchReplicaSpecs).toMatchObject({ Master: role(1), Worker: { replicas: 3, ...role('4') } });
  });

  test('any text gives jobs or a clear error', () => {
    const cell = fc.oneof(
      fc.string(),
      fc.stringMatching(/^[-\d.,:/ eTZdhmGi"]{0,14}$/),
      fc.constantFrom('1', '', '__proto__'),
    );
    const header = 'submit,duration,start,memory,pods,priority,nodeSelector,name,namespace';
    const read = (column, text) => {
      const row = ['1', '1', '', '', '', '', '', '', ''].with(column, text);
      try {
        for (const { at, duration } of jobsOf(`${header}\n${row}\n`)) expect(at >= 0 && duration >= 0).toBe(true);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    };
    fc.assert(fc.property(fc.nat(8), cell, read), { numRuns: 400, seed: 1 });
  });
});

describe('edges', () => {
  const TEXT =
    'name,submit,start,duration,gpu\nold,0,0,500,1\ndone,10,10,20,2\nlate,90,120,10,1\nopen,200,300,,4\nlast,900,900,100,1\nqueued,950,,,8\n';

  test('a job still running at the end runs for the time observed, and one never started is reported', () => {
    const scenario = scenarioOf(TEXT);
    expect(jobsIn(scenario).find(({ name }) => name === 'open')).toMatchObject({ at: 200, duration: 700 });
    expect(scenario.sources[0].account).toMatchObject({
      jobs: 6,
      replayed: 5,
      runningAtEnd: 1,
      leftOut: [{ jobs: 1, requests: { 'nvidia.com/gpu': 8 } }],
    });
    expect(scenario.warnings.join()).toMatch(/1 of 6 jobs .*never started.*8 nvidia.com\/gpu/);
  });

  test('jobs running or waiting at the start are there at time 0', () => {
    const scenario = scenarioOf(TEXT, { from: '100s' });
    expect(jobsIn(scenario).slice(0, 3)).toMatchObject([
      { name: 'old', at: 0, duration: 400 },
      { name: 'late', at: 0, duration: 10 },
      { name: 'open', at: 100 },
    ]);
    expect(scenario.sources[0].account.leftOut[0]).toMatchObject({
      cause: 'ended before the start',
      resourceHours: { 'nvidia.com/gpu': expect.closeTo(40 / 3600) },
    });
  });

  test('kubecast/at delays the whole history', () => {
    const set = ['Trace/h.metadata.annotations={kubecast/at: 1h}'];
    const trace = { apiVersion: 'kubecast/v1', kind: 'Trace', metadata: { name: 'h' }, spec: { file: fileOf(TEXT) } };
    expect(jobsIn(parseScenario(JSON.stringify(trace), { set }))[1]).toMatchObject({ name: 'done', at: 3610 });
  });

  test('the summary has the recorded waits beside the simulated ones', () => {
    const summary = summarize(scenarioOf('submit,start,duration,cpu\n0,0,100,1\n10,40,5,1\n', {}, node('{cpu: 1}')));
    expect([summary.wait.max, summary.recordedWait.max, summary.jobs.succeeded]).toEqual([90, 30, 2]);
  });
});

describe('scale', () => {
  const start = Date.UTC(2025, 2, 3, 8, 20);
  const rows = Array.from({ length: 500 }, (_, row) => `${new Date(start + row * 1237_000).toISOString()},${row + 1}`);
  const scaledBy = (scale, seed) => jobsIn(scenarioOf(`submit,duration\n${rows.join('\n')}`, { scale }), seed);
  const keysOf = (jobs) => jobs.map(({ at, duration }) => `${at} ${duration}`);

  test('multiplies the jobs and keeps each in its hour', () => {
    expect([0.5, 1.4, 3].map((scale) => scaledBy(scale).length)).toEqual([250, 700, 1500]);
    const jobs = scaledBy(2.4);
    const hour = (seconds) => Math.floor((start / 1000 + seconds) / 3600);
    expect(jobs.map(({ at }) => hour(at))).toEqual(jobs.map(({ duration }) => hour((duration - 1) * 1237)));
    expect(jobs.map(({ at }) => at)).toEqual(jobs.map(({ at }) => at).sort((a, b) => a - b));
  });

  test('a copy never takes the name of a recorded job', () => {
    const [source] = scenarioOf('name,submit,duration\nh-2,0,1\nh-3,5,1\n', { scale: 2 }).sources;
    const names = [];
    for (const cursor = source.open(1); cursor.time < Infinity; cursor.advance())
      names.push(cursor.name ?? `h-${cursor.index}`);
    expect(new Set(names).size).toBe(4);
  });

  test('a larger scale only adds jobs, and the seed picks them', () => {
    expect(keysOf(scaledBy(1.6))).toEqual(expect.arrayContaining(keysOf(scaledBy(1.3))));
    expect(keysOf(scaledBy(1.3, 2))).not.toEqual(keysOf(scaledBy(1.3, 1)));
  });
});

describe('swf', () => {
  const line = (fields) => `${fields} 0 1 1 -1 -1 -1 -1 -1\n`;

  test('a processor is a pod, and -1 is missing', () => {
    const lines = ['1 0 10 100 3 -1 9 4 200 -1', '2 50.5 -1 0 2 -1 -1 -1 60 2048', '3 60 0 -1 2 -1 -1 2 60 -1'];
    const scenario = scenarioOf(`; A comment\n${lines.map(line).join('')}`, { format: 'swf' });
    const [first, second] = jobsIn(scenario);
    expect(first).toMatchObject({ name: 'h-1', at: 0, duration: 100, pods: 4, waited: 10 });
    expect(first.requests).toEqual({ cpu: '1' });
    expect(second).toMatchObject({ at: 50.5, duration: 0, pods: 2, waited: Number.NaN, requests: { memory: '2Mi' } });
    expect(scenario.sources[0].account.leftOut).toMatchObject([{ cause: 'no run time', pods: 2 }]);
  });

  test('a line that is cut short is an error', () => {
    expect(() => scenarioOf('; A comment\n1 0 10\n', { format: 'swf' })).toThrow(/:2: the line has only 3 fields/);
  });
});

describe('sacct', () => {
  test('reads jobs, not steps, and spreads their totals over their nodes', () => {
    const text = `JobID|JobName|Partition|State|Submit|Start|End|NNodes|ReqMem|AllocTRES
7|a|b "c|gpu|COMPLETED|2025-03-14T09:00:00|2025-03-14T09:01:00|2025-03-14T10:01:00|2||cpu=16,gres/gpu:a100=4,gres/gpu=4,mem=96G,node=2
7.batch|batch||COMPLETED|2025-03-14T09:01:00|2025-03-14T09:01:00|2025-03-14T10:01:00|1||cpu=8,node=1
8_4|task|cpu|RUNNING|2025-03-14T09:30:00|2025-03-14T09:31:00|Unknown|1|2800Mc|cpu=4,node=1
9|gone|cpu|CANCELLED by 5|2025-03-14T09:40:00|None|2025-03-14T09:50:00|1|1Gn|
`;
    const scenario = scenarioOf(text, { format: 'sacct' });
    expect(jobsIn(scenario)).toMatchObject([
      {
        name: 'h-7',
        at: 0,
        duration: 3600,
        waited: 60,
        pods: 2,
        class: 'gpu',
        requests: { cpu: '8', memory: '48Gi', 'nvidia.com/gpu': '2' },
      },
      { name: 'h-8-4', at: 1800, duration: 1800, pods: 1, requests: { cpu: '4', memory: '11200Mi' } },
    ]);
    expect(scenario.sources[0].account).toMatchObject({ jobs: 3, runningAtEnd: 1, leftOut: [{ jobs: 1 }] });
  });

  test('a job in two exports counts once, as it ended', () => {
    const row = (state, elapsed) => `JobID|State|Submit|Elapsed|NCPUS\n7|${state}|2025-03-14T09:00:00|${elapsed}|2\n`;
    const jobs = jobsOf([row('TIMEOUT', '1-00:00:10'), row('RUNNING', '05:00')], { format: 'sacct' });
    expect(jobs).toMatchObject([{ duration: 86410, requests: { cpu: '2' } }]);
  });

  test('output that is not parsable gets the command to run', () => {
    expect(() => scenarioOf('JobID    JobName\n-----    -------\n', { format: 'sacct' })).toThrow(/sacct -a -X -P/);
  });
});

test('openb brings its nodes, rounds shares of a GPU up and keeps to the allowed models', () => {
  const nodes = 'sn,cpu_milli,memory_mib,gpu,model\nn-0,64000,262144,8,V100\nn-1,32000,131072,1,T4\n';
  const pods = `name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,qos,pod_phase,creation_time,deletion_time,scheduled_time
p-0,6000,12288,1,460,T4|A10,LS,Running,0,1000,100
p-1,6000,12288,1,500,T4,BE,Failed,300,400,300
p-2,8000,1024,2,1000,,BE,Pending,500,600,
`;
  const summary = summarize(scenarioOf([nodes, pods], { format: 'openb' }));
  expect([summary.nodes.max, summary.jobs.succeeded, summary.by.class.BE.wait.max]).toEqual([2, 2, 600]);
  expect(summary.warnings.join()).toMatch(/rounded up to a whole one for 2 pods/);
});

describe('workloads', () => {
  const at = (minute) => new Date(Date.UTC(2025, 2, 14, 9, minute)).toISOString();
  const condition = (type, minute) => ({ type, status: 'True', lastTransitionTime: at(minute) });
  const container = {
    name: 'c',
    image: 'x',
    env: [{ name: 'TOKEN', value: 'hunter2' }],
    resources: { requests: { cpu: '2' } },
  };
  const podSet = (name, count, spec, more) => ({
    name,
    count,
    template: { spec: { containers: [container], ...spec } },
    ...more,
  });
  const workload = (name, minute, conditions, spec) => ({
    apiVersion: 'kueue.x-k8s.io/v1beta2',
    kind: 'Workload',
    metadata: {
      name: `job-${name}-1a2b3`,
      namespace: 'ml',
      uid: name,
      creationTimestamp: at(minute),
      ownerReferences: [{ kind: 'Job', name, uid: `job-${name}` }],
    },
    spec: { queueName: 'main', podSets: [podSet('main', 2)], ...spec },
    status: { conditions },
  });
  const job = (name, minute, status) => ({
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name, namespace: 'ml', uid: `job-${name}`, creationTimestamp: at(minute) },
    spec: { parallelism: 3, template: podSet().template },
    status,
  });
  const dump = (...items) => JSON.stringify({ apiVersion: 'v1', kind: 'List', items });

  test('overlapping dumps give each job once, as far as it was seen to run', () => {
    const early = dump(
      workload('a', 0, [condition('Admitted', 5)]),
      workload('vanished', 1, [condition('Admitted', 2)]),
      workload('b', 10, []),
    );
    const late = dump(
      workload('a', 0, [condition('Admitted', 5), condition('Finished', 35)]),
      workload('b', 10, [condition('Admitted', 35)]),
      job('b', 10, { startTime: at(35) }),
      job('plain', 20, { startTime: at(20), completionTime: at(50) }),
    );
    const jobs = jobsOf([late, early], { format: 'workloads' });
    expect(jobs).toMatchObject([
      { name: 'a', at: 0, duration: 1800, waited: 300, pods: 2, requests: { cpu: '2' } },
      { name: 'vanished', at: 60, duration: 480 },
      { name: 'b', at: 600, duration: 900 },
      { name: 'plain', at: 1200, duration: 1800, pods: 3 },
    ]);
    expect(JSON.stringify(jobs)).not.toContain('hunter2');
  });

  test('takes the run time from the time held, where finishing cleared the admission', () => {
    const unset = (type, minute) => ({ ...condition(type, minute), status: 'False' });
    const held = (name, minutes, ...conditions) => ({
      ...workload(name, 0),
      status: { conditions, accumulatedPastExecutionTimeSeconds: minutes * 60 },
    });
    const items = [
      held('plain', 20, unset('Admitted', 25), condition('Finished', 25)),
      held('preempted', 17, unset('Evicted', 13), unset('Admitted', 25), condition('Finished', 25)),
      held('evicted', 4, condition('Evicted', 9), unset('Admitted', 9)),
    ];
    expect(jobsOf(dump(...items), { format: 'workloads' })).toMatchObject([
      { name: 'plain', duration: 1200, waited: 300 },
      { name: 'preempted', duration: 720, waited: 780 },
      { name: 'evicted', duration: 240 },
    ]);
  });

  test('keeps every pod set with its selector and topology request', () => {
    const workers = podSet(
      'workers',
      4,
      { nodeSelector: { gpu: 'h100' }, runtimeClassName: 'nvidia', futureField: 1 },
      { topologyRequest: { required: 'rack' } },
    );
    const spec = { podSets: [podSet('leader', 1), workers], priority: 50, priorityClassRef: { name: 'high' } };
    const scenario = scenarioOf(dump(workload('a', 0, [condition('Admitted', 0), condition('Finished', 1)], spec)), {
      format: 'workloads',
    });
    const [{ manifest }] = jobsIn(scenario);
    const template = {
      metadata: { annotations: { 'kueue.x-k8s.io/podset-required-topology': 'rack' } },
      spec: { nodeSelector: { gpu: 'h100' } },
    };
    expect(manifest.spec.replicatedJobs).toMatchObject([
      { name: 'leader' },
      { name: 'workers', template: { spec: { parallelism: 4, template } } },
    ]);
    expect(scenario.kueue.integrations.frameworks).toContain('jobset.x-k8s.io/jobset');
    expect(scenario.setup).toMatchObject([{ kind: 'WorkloadPriorityClass', value: 50 }]);
    expect(scenario.warnings.join()).toContain('RuntimeClass "nvidia"');
  });
});
