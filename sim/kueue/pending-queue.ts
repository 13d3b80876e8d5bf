import type { JobLedger } from '../cluster/job-ledger.ts';
import { Cause, WaitClock } from '../cluster/wait-clock.ts';
import type { ClusterQueue } from './cluster-queue.ts';
import { Lane, precedes } from './lane.ts';
import type { LocalQueue } from './local-queue.ts';
import type { Workload } from './workload.ts';

/** A ClusterQueue's line, and what its members' waits are charged to. */
export class PendingQueue {
  size = 0;
  readonly #queue: ClusterQueue;
  readonly #shared: Lane;
  /** Those in use: the shared one or, under admission fair sharing, one for each LocalQueue. */
  readonly #lanes: Lane[];
  /** Under admission fair sharing, those that may have a workload that is not parked. */
  #open: Lane[] = [];
  readonly #ownLanes = new Map<LocalQueue, Lane>();
  readonly #clock = new WaitClock(Cause.QueueQuota, 0);
  /** Most newcomers are admitted within the instant, and never need a cause. */
  readonly #untimed: Workload[] = [];
  #timedHead: Workload | undefined = undefined;

  constructor(queue: ClusterQueue) {
    this.#queue = queue;
    this.#shared = new Lane(queue, undefined);
    this.#lanes = [this.#shared];
  }

  add(workload: Workload, localQueue: LocalQueue): void {
    const lane = this.#queue.ordersByUsage ? this.#laneOf(localQueue) : this.#shared;
    lane.add(workload);
    if (lane !== this.#shared && !this.#open.includes(lane)) this.#open.push(lane);
    this.size++;
    this.#untimed.push(workload);
  }

  remove(workload: Workload): void {
    const { lane } = workload;
    lane?.remove(workload);
    this.size--;
    if (workload === this.#timedHead) this.#timedHead = undefined;
    if (workload === this.#untimed.at(-1)) this.#untimed.pop();
    if (!lane || lane === this.#shared || lane.size > 0) return;
    this.#lanes.splice(this.#lanes.indexOf(lane), 1);
    this.#open = this.#open.filter((other) => other !== lane);
    if (workload.localQueue) this.#ownLanes.delete(workload.localQueue);
  }

  #laneOf(localQueue: LocalQueue): Lane {
    let lane = this.#ownLanes.get(localQueue);
    if (!lane) {
      lane = new Lane(this.#queue, localQueue.consumption);
      this.#ownLanes.set(localQueue, lane);
      this.#lanes.push(lane);
    }
    return lane;
  }

  /** What its waits were last charged to. */
  get cause(): number {
    return this.#clock.cause;
  }

  /** Whether the passing of time alone can change which workload is first. */
  get hasRivalLanes(): boolean {
    return this.#ownLanes.size > 1;
  }

  head(): Workload | undefined {
    return this.#lanes.length === 1 ? this.#shared.head() : foremost(this.#open, (lane) => lane.head());
  }

  first(): Workload | undefined {
    return this.#lanes.length === 1 ? this.#shared.first() : foremost(this.#lanes, (lane) => lane.first());
  }

  firstHopeful(): Workload | undefined {
    for (const lane of this.#lanes) {
      const hopeful = lane.firstHopeful();
      if (hopeful) return hopeful;
    }
    return undefined;
  }

  wake(): void {
    this.#queue.outlook.liftCaps();
    for (const lane of this.#lanes) lane.wake();
    if (this.#lanes.length > 1) this.#open = this.#lanes.slice();
  }

  /** How many cycles can pass before this queue has anything to do; `Infinity` if it has nothing. */
  idleTurns(usesIndex: boolean): number {
    if (this.#lanes.length === 1) return usesIndex ? this.#shared.hopelessTurns() : this.head() ? 0 : Infinity;
    return this.#parkHopeless() ? 0 : Infinity;
  }

  /** Where lanes interleave by usage, what is ruled out takes no turn. Returns whether any has a head left. */
  #parkHopeless(): boolean {
    const open = this.#open;
    // If only freed quota can help, what is hopeless stays so, and lanes behind one with a head can be left for later.
    const mayDefer = !this.#queue.mayPreempt && !this.#queue.layout.hasTopology;
    let least = Infinity;
    let kept = 0;
    for (const lane of open) {
      const usage = mayDefer ? lane.usage : 0;
      if (usage <= least) {
        lane.skip(lane.hopelessTurns());
        if (!lane.hasHead) continue;
        least = usage;
      }
      open[kept++] = lane;
    }
    while (open.length > kept) open.pop();
    return kept > 0;
  }

  skip(turns: number): void {
    this.#shared.skip(turns);
  }

  /** Charges the line's waits from now on to `cause`, or to a strict queue's head for those behind it. */
  chargeWaits(jobs: JobLedger, cause: number, now: number): void {
    const { isStrict } = this.#queue;
    this.#clock.set(cause, now);
    for (let workload = this.#untimed.pop(); workload; workload = this.#untimed.pop()) {
      const { job } = workload.owner;
      if (job && workload.lane?.queue === this.#queue)
        jobs.holdInQueue(job, isStrict ? Cause.BehindStrictHead : this.#clock);
    }
    const head = isStrict ? this.first() : undefined;
    const formerJob = this.#timedHead?.owner.job;
    if (head === this.#timedHead) return;
    if (formerJob) jobs.holdInQueue(formerJob, Cause.BehindStrictHead);
    if (head?.owner.job) jobs.holdInQueue(head.owner.job, this.#clock);
    this.#timedHead = head;
  }
}

/** The LocalQueue that has used least goes first. */
function foremost(lanes: readonly Lane[], headOf: (lane: Lane) => Workload | undefined): Workload | undefined {
  let best: Workload | undefined;
  let least = Infinity;
  for (const lane of lanes) {
    const { usage } = lane;
    const head = usage > least ? undefined : headOf(lane);
    if (!head || (best && usage === least && !goesBefore(head, best))) continue;
    best = head;
    least = usage;
  }
  return best;
}

function goesBefore(a: Workload, b: Workload): boolean {
  const isSticky = a.lane?.isSticky(a) ?? false;
  return isSticky === b.lane?.isSticky(b) ? precedes(a, b) : isSticky;
}
