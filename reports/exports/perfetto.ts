import type { Observer } from '../../sim/cluster/events.ts';
import type { JobRecord } from '../../sim/cluster/job-record.ts';
import { SECOND } from '../../sim/model/duration.ts';
import type { Simulation } from '../../sim/simulation.ts';
import { causeKey } from '../causes.ts';
import { stateOf } from '../metrics/job-metrics.ts';
import type { ResultKind, Write } from '../results-folder.ts';

export const TRACE_FILE: ResultKind = { name: 'trace.json', begins: '{"otherData":{"generator":"kubecast"},' };

const BATCH = 2000;

/**
 * Jobs in the Trace Event Format, which Perfetto opens. Each queue, or else namespace, is a process. Each job is a slice
 * on a lane that no other live job has, with a slice inside it for each spell of waiting or running.
 */
export class PerfettoTrace implements Observer {
  readonly #simulation: Simulation;
  readonly #write: Write;
  readonly #processes = new Map<string, number>();
  /** By the job's slot: when it began to run, stopped, began again... */
  readonly #changes: number[][] = [];
  #batch: object[] = [];
  #separator = '';

  constructor(simulation: Simulation, write: Write) {
    this.#simulation = simulation;
    this.#write = write;
    write(`${TRACE_FILE.begins}"traceEvents":[`);
  }

  jobSubmitted(job: JobRecord): void {
    this.#changes[job.slot] = [job.submittedAt];
  }

  jobRunningChanged(job: JobRecord): void {
    this.#changes[job.slot].push(this.#simulation.engine.now);
  }

  jobEnded(job: JobRecord): void {
    const { engine, cluster } = this.#simulation;
    const { now } = engine;
    const pid = this.#processOf(job.queue === undefined ? `namespace ${job.namespace}` : `queue ${job.queue}`);
    const slice = (name: string, ts: number, end: number, args?: object) =>
      this.#batch.push({ name, ph: 'X', ts, dur: end - ts, pid, tid: job.slot + 1, args });
    const waits = job
      .waits(now)
      .flatMap((time, cause) => (time > 0 ? [[causeKey(cause, cluster.resources.names), time / SECOND]] : []));
    const args = {
      state: stateOf(job),
      class: job.template.className,
      pods: job.size,
      waitByCause: Object.fromEntries(waits),
    };
    slice(job.name, job.submittedAt, now, args);
    const changes = this.#changes[job.slot];
    for (const [turn, from] of changes.entries()) {
      const to = changes[turn + 1] ?? now;
      if (to > from) slice(turn % 2 === 0 ? 'waiting' : 'running', from, to);
    }
    if (this.#batch.length >= BATCH) this.#flush();
  }

  finish(): void {
    this.#flush();
    this.#write('\n]}\n');
  }

  #processOf(name: string): number {
    const known = this.#processes.get(name);
    if (known) return known;
    const pid = this.#processes.size + 1;
    this.#processes.set(name, pid);
    this.#batch.push({ name: 'process_name', ph: 'M', pid, args: { name } });
    return pid;
  }

  #flush(): void {
    if (this.#batch.length === 0) return;
    this.#write(`${this.#separator}\n${JSON.stringify(this.#batch).slice(1, -1)}`);
    this.#separator = ',';
    this.#batch = [];
  }
}
