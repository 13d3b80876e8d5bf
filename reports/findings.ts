import type { JobRecord } from '../sim/cluster/job-record.ts';
import { Cause } from '../sim/cluster/wait-clock.ts';
import type { Simulation } from '../sim/simulation.ts';
import { causeInWords, causeKey } from './causes.ts';
import { describeJob, type Troubles } from './metrics/diagnosis.ts';
import { endsShort, type Finding, type GroupSummary, type ServiceSummary, type Summary } from './summary.ts';
import { counted, formatNumber, formatSeconds, formatShare, listed, plain } from './text.ts';

const SEVERITIES = ['problem', 'caution', 'note'];
const MOST_QUEUES = 3;
/** A cause or a loss below this share is not worth a sentence. */
const REAL_SHARE = 0.05;

type Maybe = Finding | false;

function finding(severity: Finding['severity'], code: string, text: string): Finding {
  return { code, severity, text: plain(text) };
}

/** What a reader should know first, gravest first. What reading and running warned of comes last. */
export function findingsOf(summary: Summary, troubles: Troubles, simulation: Simulation): Finding[] {
  const { scenario, cluster } = simulation;
  const findings = [
    ...refusals(summary, troubles),
    ...starvation(summary, troubles, cluster.resources.names),
    ...availability(summary, troubles),
    ...waiting(summary),
    ...waste(summary),
    ...caveats(summary, troubles, scenario.warmup > 0),
  ].filter((found) => found !== false);
  findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const warnings = new Set([...scenario.warnings, ...troubles.warnings]);
  return [...findings, ...[...warnings].map((text) => finding('caution', 'warning', text))];
}

function refusals({ pods }: Summary, { rejected, rejections, refusedPods }: Troubles): Maybe[] {
  const [owner, message] = [...refusedPods][0] ?? [];
  const others = refusedPods.size > 1 ? ' and others' : '';
  return [
    rejected > 0 &&
      finding(
        'problem',
        'rejected',
        `The API server rejected ${counted(rejected, 'submission')}${rejected > 1 ? '. The first' : ''}: ${rejections[0]}`,
      ),
    pods.rejected > 0 &&
      owner !== undefined &&
      finding('caution', 'pods-refused', `The API server refused pods of ${owner}${others}: ${message}`),
  ];
}

function starvation(summary: Summary, troubles: Troubles, resources: readonly string[]): Maybe[] {
  const { neverStarted, stillWaiting, stuck, backlog } = summary;
  const example = (hasStarted: boolean) => {
    const job = [...troubles.hopeless].find((hopeless) => hopeless.hasStarted === hasStarted);
    const why = job && troubles.explanations.get(job)?.();
    return job ? ` ${describeJob(job)} ${fateOf(job, resources)}${why ? `: ${why}` : '.'}` : '';
  };
  const loops = troubles.loops.toSorted((a, b) => b.lostPods - a.lostPods).map(describeLoop);
  const whose = backlog.growingQueues.length > 0 ? ` of ${listed(backlog.growingQueues)}` : '';
  return [
    neverStarted > 0 &&
      finding(
        'problem',
        'never-started',
        `${counted(neverStarted, 'job')} ${troubles.hopeless.size > 0 ? 'can never start' : 'ended without starting'}.${example(false)}`,
      ),
    stuck > 0 && finding('problem', 'stuck', `${counted(stuck, 'job')} started but can never resume.${example(true)}`),
    loops.length > 0 && finding('problem', 'loop', `Pods are lost and replaced in a loop: ${listed(loops, 2)}.`),
    troubles.unplacedPods > 0 &&
      finding(
        'problem',
        'pods-pending',
        `${counted(troubles.unplacedPods, 'service pod')} had no node at the end, such as ${troubles.unplacedExample}`,
      ),
    backlog.growing &&
      finding(
        'caution',
        'growing-backlog',
        `The backlog${whose} kept growing from each quarter of the arrivals to the next, so a longer run may show longer waits.`,
      ),
    stillWaiting > 0 &&
      finding('caution', 'still-waiting', describeStillWaiting(stillWaiting, troubles.waitingSinceWarmup)),
  ];
}

function describeStillWaiting(jobs: number, fromWarmup: number): string {
  const who = `${counted(jobs, 'job')} still waiting at the end`;
  if (fromWarmup === 0) return `${who} ${jobs === 1 ? 'counts' : 'count'} with the wait so far, which understates it.`;
  return `The waits are understated: of ${who}, ${formatNumber(fromWarmup)} came in the warm-up and are left out, and any others count with the wait so far.`;
}

function fateOf(job: JobRecord, resources: readonly string[]): string {
  if (job.isDeactivated) return 'was deactivated';
  const hasHold = job.queueHold !== undefined || job.pending > 0 || job.cause !== Cause.Held;
  if (job.hasStarted && !hasHold) return 'lost pods that nothing replaces, or that a failed node cannot stop';
  return `waits for ${causeInWords(causeKey(job.cause, resources))}`;
}

function describeLoop({ name, lostPods, reason }: Troubles['loops'][number]): string {
  return `${name} (${formatNumber(lostPods)} so far${reason ? `, ${reason}` : ''})`;
}

/** The graver kind of outage that a service had, if any. */
function outageOf(service: ServiceSummary): string | undefined {
  return (['secondsDown', 'secondsDegraded'] as const).find(
    (figure) => service[figure] > 0 || endsShort(service, figure),
  );
}

function availability({ services, by, drains }: Summary, { replacesInstantly }: Troubles): Maybe[] {
  const all = Object.entries(by.service);
  const worst = (figure: 'secondsDown' | 'secondsDegraded') =>
    all
      .filter(([, service]) => outageOf(service) === figure)
      .sort(([, a], [, b]) => b[figure] - a[figure])
      .map(([name, service]) => {
        // It may have been scaled down or deleted since.
        const outOf = service.desired > (service.minReady ?? 0) ? ` of ${service.desired}` : '';
        const least = figure === 'secondsDown' ? '' : ` (down to ${service.minReady}${outOf} ready)`;
        const time = formatSeconds(service[figure]);
        if (!endsShort(service, figure)) return `${name} for ${time}${least}`;
        return `${name} ${service[figure] > 0 ? `for ${time} and still` : 'from'} when the run ended${least}`;
      });
  const [down, degraded] = [worst('secondsDown'), worst('secondsDegraded')];
  const neverUp = all.filter(([, service]) => service.minReady === null).map(([name]) => name);
  const drainFindings = drains.map(({ command, seconds, finished, blockedBy }) => {
    const blocked = blockedBy.length > 0 ? `, ${finished ? 'held up' : 'blocked'} by ${listed(blockedBy)}` : '';
    const text = `"${command}" ${finished ? 'took' : 'had not finished after'} ${formatSeconds(seconds)}${blocked}.`;
    return finding(finished ? 'note' : 'problem', finished ? 'drain' : 'drain-unfinished', text);
  });
  return [
    neverUp.length > 0 && finding('problem', 'service-never-up', `Never came up: ${listed(neverUp)}.`),
    down.length > 0 && finding('problem', 'service-down', `Down, with no pod ready: ${listed(down)}.`),
    degraded.length > 0 && finding('caution', 'service-degraded', `Short of ready pods: ${listed(degraded, 2)}.`),
    ...drainFindings,
    services.count > 0 &&
      replacesInstantly &&
      finding(
        'caution',
        'zero-startup',
        'Availability rests on a start-up time of 0: replaced pods are ready at once. Set kubecast/startup on them.',
      ),
  ];
}

/** `queue quota (70%) and pod start-up (25%)`. */
function largestCauses({ wait, waitByCause }: GroupSummary): string {
  const shares = Object.entries(waitByCause).map(([key, seconds]) => ({ key, share: seconds / (wait.mean ?? 0) }));
  const largest = shares.filter(({ share }, place) => place === 0 || (place < 3 && share >= REAL_SHARE));
  return listed(largest.map(({ key, share }) => `${causeInWords(key)} (${formatShare(share)})`));
}

function describeWait(group: GroupSummary): string {
  const { mean, p95 } = group.wait;
  return `waited ${formatSeconds(mean)} on average (p95 ${formatSeconds(p95)}), for ${largestCauses(group)}.`;
}

function waiting(summary: Summary): Maybe[] {
  const { wait, recordedWait, waitByCause } = summary;
  const all = Object.entries(summary.by.queue);
  const queues = all
    .filter(([, queue]) => queue.wait.mean)
    .sort(([, a], [, b]) => (b.wait.mean ?? 0) - (a.wait.mean ?? 0));
  const limited = (waitByCause.rateLimit ?? 0) / (wait.mean || 1);
  const longest = summary.schedulingWait.max;
  const podsWaited = wait.count === 0 && summary.schedulingWait.count > 0;
  return [
    wait.count > 0 &&
      finding('note', 'wait', wait.mean ? `Jobs ${describeWait(summary)}` : 'No job that started had to wait.'),
    podsWaited &&
      finding(
        'note',
        'wait',
        longest ? `Pods waited up to ${formatSeconds(longest)} for a node.` : 'No pod had to wait for a node.',
      ),
    ...queues
      .slice(0, all.length > 1 ? MOST_QUEUES : 0)
      .map(([name, queue]) => finding('note', 'queue-wait', `Jobs in queue ${name} ${describeWait(queue)}`)),
    recordedWait !== undefined &&
      finding(
        'note',
        'recorded-wait',
        `The trace recorded waits of ${formatSeconds(recordedWait.mean)} on average (p95 ${formatSeconds(recordedWait.p95)}).`,
      ),
    limited >= 2 * REAL_SHARE &&
      (wait.max ?? 0) >= 1 &&
      finding(
        'caution',
        'rate-limit',
        `API rate limits caused ${formatShare(limited)} of the waiting. More nodes will not help with that; controlPlane in the Scenario changes them.`,
      ),
  ];
}

function waste({ evictions, gpuHours, lostGpuHours, cost, idleCost }: Summary): Maybe[] {
  const reasons = Object.entries(evictions).map(([reason, count]) => `${formatNumber(count)} ${reason}`);
  const lost = `${counted(lostGpuHours, 'GPU-hour')} (${formatShare(lostGpuHours / gpuHours)} of those held) went to work that was lost`;
  return [
    lostGpuHours > 0 &&
      finding('note', 'lost-work', reasons.length > 0 ? `${lost}. Evictions: ${listed(reasons)}.` : `${lost}.`),
    idleCost > cost / 2 &&
      finding('note', 'idle-cost', `${formatShare(idleCost / cost)} of the cost paid for room that no pod requested.`),
  ];
}

function caveats({ ignored, window, simulatedSeconds }: Summary, { endless }: Troubles, hasWarmup: boolean): Maybe[] {
  const names = [...endless].map(describeJob);
  return [
    names.length > 0 &&
      finding(
        'caution',
        'never-ends',
        `${listed(names, 1)} never ${names.length > 1 ? 'end' : 'ends'}, as the pods have no duration. Add an annotation such as kubecast/duration: 10m.`,
      ),
    ignored.length > 0 &&
      finding('caution', 'ignored', `Not simulated, and ignored on request: ${listed(ignored, Infinity)}.`),
    hasWarmup &&
      window.from === simulatedSeconds &&
      finding('caution', 'all-warmup', 'The run ended within the warm-up, so there are no statistics. Shorten warmup.'),
  ];
}
