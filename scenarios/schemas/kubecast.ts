import { z } from 'zod';
import { MINUTE } from '../../sim/model/duration.ts';
import { LIMITS } from '../limits.ts';
import { nodeSpec, nodeStatus } from './cluster.ts';
import { distribution, duration, fields, text } from './fields.ts';
import { manifest, objectMeta } from './meta.ts';

// kubecast's own kinds. The descriptions reach editors through the JSON Schema. Times come out as microseconds.

export const KUBECAST_VERSION = 'kubecast/v1';

const time = (description: string) => duration.optional().describe(description);
const drawnTime = (description: string) => distribution('duration').describe(description);
const nodeCount = z.int().min(0).max(LIMITS.nodes);

export function ownKind<Spec extends z.ZodType>(kind: string, spec: Spec) {
  return manifest({ apiVersion: z.literal(KUBECAST_VERSION), kind: z.literal(kind), spec });
}

function exactlyOne(...keys: string[]): [(value: object) => boolean, string] {
  return [(value) => keys.filter((key) => key in value).length === 1, `give exactly one of: ${keys.join(', ')}`];
}

export const timelineStep = z.lazy(() =>
  fields({
    at: duration.describe('When the step runs.'),
    kubectl: text
      .optional()
      .describe('A kubectl command, such as "drain node-1 --ignore-daemonsets". It is never run.'),
    fail: text.optional().describe('Nodes that stop responding: a name or a label selector.'),
    recover: text.optional().describe('Nodes that respond again: a name or a label selector.'),
  }).refine(...exactlyOne('kubectl', 'fail', 'recover')),
);

export const scenario = z.lazy(() => {
  const rate = z.number().positive().optional();
  const paths = z.union([z.array(text), text.transform((path) => [path])]);
  const spec = fields({
    seed: z.int().optional().describe('Seeds every random draw. Default: 1.'),
    until: time('When the run ends. Default: once all finite work is done.'),
    warmup: time('Jobs submitted earlier are left out of the statistics. Default: 0.'),
    include: paths.optional().describe('More files, folders or globs, relative to this file.'),
    clusters: z.record(text, paths).optional().describe('MultiKueue workers: the files of each, by name.'),
    controlPlane: z
      .union([
        z.literal('instant'),
        fields({ bindsPerSecond: rate, podCreationsPerSecond: rate, admissionsPerSecond: rate }),
      ])
      .optional()
      .describe('API rate limits, or "instant" for none. Default: those of a default cluster.'),
    snapshot: fields({
      jobs: z.enum(['keep', 'drop']).default('keep'),
      remaining: drawnTime('How much longer each kept job runs.').optional(),
    })
      .optional()
      .describe('What the jobs in a dump of a live cluster do.'),
    timeline: z.array(timelineStep).optional().describe('Changes to the cluster during the run.'),
  });
  return ownKind('Scenario', spec.prefault({}));
});

export const nodePool = z.lazy(() => {
  const level = fields({
    label: text,
    values: z.array(text).min(1).optional().describe('Dealt to the nodes in turn.'),
    size: z.int().min(1).optional().describe('Nodes in each group, within the level above.'),
  }).refine(...exactlyOne('values', 'size'));
  const autoscale = fields({
    min: nodeCount.default(0),
    max: nodeCount,
    provisionTime: drawnTime('From the request for a node until it is ready.').prefault('3m'),
    idleTime: duration.default(10 * MINUTE).describe('How long a node is little used before it is removed.'),
    priority: z.number().optional().describe('Pools of higher priority grow first.'),
    utilizationThreshold: z.number().min(0).max(1).optional().describe('Nodes used less may be removed. Default: 0.5.'),
    delayAfterAdd: time('No node is removed this soon after one was added. Default: 10m.'),
  }).refine(({ min, max }) => min <= max, { path: ['min'], message: 'is above max: lower it' });
  const template = fields(
    { metadata: objectMeta.optional(), spec: nodeSpec.optional(), status: nodeStatus.optional() },
    'apiVersion kind',
  );
  const spec = fields({
    count: nodeCount.optional().describe('Nodes at the start. Default with autoscale: its min.'),
    topology: z.array(level).default([]).describe('Labels that place the nodes, outermost first.'),
    hourlyCost: z.number().min(0).default(0).describe('Per node.'),
    failures: fields({
      every: drawnTime('How long each node works before it fails.'),
      repair: drawnTime('How long it stays down.'),
    }).optional(),
    autoscale: autoscale.optional(),
    spot: fields({
      every: drawnTime('How long each node lasts before it is taken back.'),
      notice: duration.default(2 * MINUTE).describe('The time that it has to drain.'),
    }).optional(),
    template: template.optional().describe('The Node that each of the nodes copies.'),
    like: text.optional().describe('A Node of the input to copy: a name or a label selector.'),
  });
  return ownKind('NodePool', spec);
});

export const arrivals = z.lazy(() => {
  const template = fields({
    name: text.optional().describe("The work's class in reports. Default: the name of the Arrivals."),
    weight: z.number().min(0).default(1).describe('Its share of the arrivals.'),
    object: z.looseObject({}).describe('Any kind of work, such as a Job. Distributions may stand in it.'),
  });
  const spec = fields({
    interval: drawnTime('The time before each arrival; 0s submits all at once.'),
    count: z.int().min(0).max(LIMITS.arrivals).optional().describe('How many objects arrive.'),
    from: time('Delays the start.'),
    until: time('Nothing arrives later.'),
    hourlyRate: z.array(z.number().min(0).max(1e6)).min(1).optional().describe('Multipliers, one per hour, repeating.'),
    templates: z.array(template).min(1),
  });
  return ownKind('Arrivals', spec);
});

export type ScenarioSpec = z.output<typeof scenario>['spec'];
export type NodePoolObject = z.output<typeof nodePool>;
