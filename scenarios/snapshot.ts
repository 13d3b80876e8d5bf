import type { Manifest } from '../sim/model/meta.ts';
import { DEFAULT_EPOCH, type Scenario, type Snapshot } from '../sim/model/scenario.ts';
import { controllerReference } from '../sim/snapshot/dump.ts';
import { isOpenEnded } from '../sim/snapshot/restorer.ts';
import type { ClusterBuilder } from './cluster-builder.ts';
import type { Part } from './decoder.ts';
import type { Findings } from './findings.ts';
import { listAt, textAt } from './read/document.ts';

/** The date of time 0 and, if the input holds a dump of a live cluster, what its jobs do. */
export function snapshotOf(
  builders: ClusterBuilder[],
  chosen: Snapshot | undefined,
  findings: Findings,
): Pick<Scenario, 'epoch' | 'snapshot'> {
  const dumped = builders.flatMap(({ parts }) => [...parts].filter(([{ metadata }]) => metadata.creationTimestamp));
  if (dumped.length === 0) return { epoch: DEFAULT_EPOCH };
  const snapshot = chosen ?? { jobs: 'keep' };
  const isUndecided =
    snapshot.jobs === 'keep' && !snapshot.remaining && builders.some(({ sources }) => sources.length > 0);
  const open = isUndecided && openEndedJob(dumped);
  if (open && !findings.mayLack('Scenario'))
    findings.error(open[1].document, {
      message: "the dump's jobs, such as this one, have no known duration, so new work would wait behind them for ever",
      remedy: 'in a Scenario, set spec.snapshot to {jobs: drop}, or to {jobs: keep, remaining: exponential(4h)}',
    });
  return { epoch: timeOfDump(dumped.map(([manifest]) => manifest)) ?? DEFAULT_EPOCH, snapshot };
}

/** A Job that is in the dump speaks for its pods and its Workload. */
function openEndedJob(dumped: [Manifest, Part][]): [Manifest, Part] | undefined {
  const jobs = dumped.filter(([{ kind }]) => kind === 'Job');
  const jobNames = new Set(jobs.map(([{ metadata }]) => `${metadata.namespace}/${metadata.name}`));
  const hasJob = (manifest: Manifest) =>
    jobNames.has(`${manifest.metadata.namespace}/${controllerReference(manifest)?.name}`);
  return dumped.find(([manifest]) => isOpenEnded(manifest) && (manifest.kind === 'Job' || !hasJob(manifest)));
}

/** When a dump was taken, in milliseconds since 1970. It does not say, so the last moment that it records stands in. */
function timeOfDump(dumped: readonly Manifest[]): number | undefined {
  let latest = -Infinity;
  const note = (timestamp = '') => {
    const time = Date.parse(timestamp);
    if (time > latest) latest = time;
  };
  for (const manifest of dumped) {
    const { creationTimestamp, deletionTimestamp = '', deletionGracePeriodSeconds = 0 } = manifest.metadata;
    note(creationTimestamp);
    note(textAt(manifest, 'status', 'startTime'));
    // A deletion timestamp is the end of the grace period, which may lie ahead.
    latest = Math.max(latest, Date.parse(deletionTimestamp) - 1000 * deletionGracePeriodSeconds || -Infinity);
    for (const condition of listAt(manifest, 'status', 'conditions')) {
      note(textAt(condition, 'lastTransitionTime'));
      note(textAt(condition, 'lastHeartbeatTime'));
    }
  }
  return Number.isFinite(latest) ? latest : undefined;
}
