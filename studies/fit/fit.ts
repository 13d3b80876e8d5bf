import { setImmediate } from 'node:timers/promises';
import { causeInWords, causeKey } from '../../reports/causes.ts';
import type { Fit, FittedWork } from '../../reports/studies/results.ts';
import { SCHEMA_VERSION } from '../../reports/summary.ts';
import { type BuildOptions, buildScenario, type Inputs } from '../../scenarios/load.ts';
import { Cause } from '../../sim/cluster/wait-clock.ts';
import { whyPending } from '../../sim/kueue/status/messages.ts';
import { DAY, HOUR, parseDuration, SECOND } from '../../sim/model/duration.ts';
import { compareText } from '../../sim/model/meta.ts';
import type { Scenario } from '../../sim/model/scenario.ts';
import { Simulation } from '../../sim/simulation.ts';
import { type AddedWork, addedWorkOf, withoutDeadlines } from './added-work.ts';
import type { Fate } from './fate.ts';
import { Probe } from './probe.ts';

export interface FitOptions extends BuildOptions {
  /** When the work is submitted, such as `2h`. Default: the time of a dump, or else once the work of time 0 is in. */
  at?: string | number | undefined;
  /** `share` is from 0 to 1, or undefined where it is not known. */
  onProgress?: ((progress: { share: number | undefined; stage: string }) => void) | undefined;
  /** Stops it, and it then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
}

const MOST_COPIES = 200_000;
const STEPS_BETWEEN_PAUSES = 50_000;
/** No API rate limit leaves a gap this long. */
const LULL = 2 * SECOND;
/** Waiting for these is no waiting for room. */
const PROMPT_CAUSES: readonly number[] = [Cause.Startup, Cause.RateLimit, Cause.Preempting];

/** Would this work start, where, at whose expense, or else when and why; and how many copies of it fit. */
export async function fit(inputs: Inputs, added: Inputs, options: FitOptions = {}): Promise<Fit> {
  const built = buildScenario(inputs, options);
  const work = addedWorkOf(added, options);
  const at = options.at === undefined ? settledTime(built, options) : parseDuration(options.at);
  const scenario = { ...built, until: built.until === undefined || built.until > at ? built.until : at + DAY };
  const question = new Question(scenario, work, at, options);
  const { first, ...copies } = await question.countCopies();
  const fitted = await question.follow(first);
  const ignored = [...built.ignored, ...work.ignored].map((name) => `${name} is not simulated, and was ignored`);
  return {
    generator: 'kubecast',
    schemaVersion: SCHEMA_VERSION,
    at: at / SECOND,
    startsNow: fitted.every(({ startsNow }) => startsNow),
    work: fitted,
    ...copies,
    warnings: [...built.warnings, ...ignored],
  };
}

/** Under the API rate limits, the pods of the manifests of time 0 take a while to be created. */
function settledTime(scenario: Scenario, { plugins }: FitOptions): number {
  if (scenario.snapshot) return 0;
  const simulation = new Simulation(scenario, { plugins });
  const { engine, cluster } = simulation;
  let last = 0;
  const note = () => {
    last = engine.now;
  };
  cluster.watch({ podCreated: note, workloadAdmitted: note });
  simulation.runTo(0);
  engine.freeze();
  while (last < HOUR && engine.step(last + LULL));
  return last;
}

/** How the first copy fares in a cluster that stays as it is. */
interface FirstCopy {
  isPlaced: boolean;
  reason: string | undefined;
}

class Question {
  readonly #scenario: Scenario;
  readonly #work: AddedWork;
  readonly #at: number;
  readonly #options: FitOptions;
  #steps = 0;

  constructor(scenario: Scenario, work: AddedWork, at: number, options: FitOptions) {
    this.#scenario = scenario;
    this.#work = work;
    this.#at = at;
    this.#options = options;
  }

  /** Submits one copy after another into a cluster where nothing else arrives or ends, until one finds no room. */
  async countCopies(): Promise<
    Pick<Fit, 'copies' | 'copiesWithPreemption' | 'moreCopiesFit'> & { first: FirstCopy[] }
  > {
    const { simulation, probe } = await this.#reach(withoutDeadlines(this.#work), 0);
    const { engine } = simulation;
    engine.freeze();
    let first: FirstCopy[] = [];
    let [placed, withoutVictims] = [0, Infinity];
    for (; placed < MOST_COPIES; placed++) {
      const fates = probe.submit(placed);
      const latest = engine.now + DAY;
      const isPlaced = () => fates.every((fate) => fate.isPlaced);
      const isDecided = () => fates.every((fate) => fate.isPlaced || fate.isLost);
      while (!isDecided() && engine.step(Math.min(probe.hopefulUntil, latest)))
        if (this.#isPauseDue()) await this.#pause(undefined, `${placed} copies so far`);
      if (placed === 0) first = fates.map((fate) => firstCopyOf(simulation, probe, fate));
      if (fates.some(({ victims }) => victims.size > 0)) withoutVictims = Math.min(withoutVictims, placed);
      if (!isPlaced()) break;
    }
    return {
      first,
      copies: Math.min(placed, withoutVictims),
      copiesWithPreemption: placed,
      moreCopiesFit: placed === MOST_COPIES,
    };
  }

  /** Submits the work into the run as it goes on, and follows it until it starts or the run ends. */
  async follow(first: readonly FirstCopy[]): Promise<FittedWork[]> {
    const { simulation, probe } = await this.#reach(this.#work, 0.5);
    const fates = probe.submit(0);
    while (!simulation.endedBecause && !fates.every(({ isSettled }) => isSettled)) {
      simulation.advance(Infinity, 1);
      if (this.#isPauseDue()) await this.#pause(undefined, 'waiting for the work to start');
    }
    return fates.map((fate, index) => fittedOf(simulation, fate, first[index], this.#at));
  }

  async #reach(work: AddedWork, shareDone: number): Promise<{ simulation: Simulation; probe: Probe }> {
    const simulation = new Simulation(this.#scenario, { plugins: this.#options.plugins });
    const { engine } = simulation;
    simulation.runTo(0);
    while (engine.step(this.#at))
      if (this.#isPauseDue()) await this.#pause(shareDone + engine.now / this.#at / 2, 'running up to that time');
    simulation.runTo(this.#at);
    return { simulation, probe: new Probe(simulation, work) };
  }

  #isPauseDue(): boolean {
    return ++this.#steps % STEPS_BETWEEN_PAUSES === 0;
  }

  async #pause(share: number | undefined, stage: string): Promise<void> {
    this.#options.onProgress?.({ share, stage });
    await setImmediate();
    this.#options.signal?.throwIfAborted();
  }
}

function firstCopyOf({ allComponents, cluster: { resources } }: Simulation, probe: Probe, fate: Fate): FirstCopy {
  if (fate.isPlaced) return { isPlaced: true, reason: undefined };
  const { scheduler } =
    allComponents.find(({ cluster }) => cluster.spec.clusterName === (fate.job?.clusterName ?? '')) ?? allComponents[0];
  const [pod] = fate.unplaced;
  const [queueing] = allComponents.flatMap(({ kueue }) => {
    const pending = kueue?.workloads.live().find((each) => each.phase === 'Pending' && probe.fatesOf(each).has(fate));
    return kueue && pending ? whyPending(pending, kueue).message : [];
  });
  const reason = queueing ?? fate.refusal ?? (pod === undefined ? undefined : scheduler.unschedulableMessage(pod));
  const hold = fate.job && `it waits for ${causeInWords(causeKey(fate.job.cause, resources.names))}`;
  return { isPlaced: false, reason: reason ?? hold };
}

function fittedOf({ cluster, engine }: Simulation, fate: Fate, first: FirstCopy, at: number): FittedWork {
  const { kind, metadata } = fate.template.manifest;
  const { startedAt } = fate;
  const assignments = [...fate.assignments.values()];
  const flavors = assignments.flatMap(({ podSets }) => podSets.flatMap((podSet) => podSet.flavors));
  const waits = fate.waits ?? fate.job?.waits(engine.now) ?? [];
  const causes = [...waits.entries()].filter(([, time]) => time > 0).sort((a, b) => b[1] - a[1]);
  const nodes = new Map<string, number>();
  for (const node of startedAt === undefined ? [] : fate.placed.values()) nodes.set(node, (nodes.get(node) ?? 0) + 1);
  return {
    kind,
    namespace: metadata.namespace ?? '',
    name: metadata.name,
    startsNow: first.isPlaced && startedAt !== undefined && causes.every(([cause]) => PROMPT_CAUSES.includes(cause)),
    wait: startedAt === undefined ? null : (startedAt - at) / SECOND,
    waitByCause: Object.fromEntries(
      causes.map(([cause, time]) => [causeKey(cause, cluster.resources.names), time / SECOND]),
    ),
    reason: first.reason ?? null,
    clusterQueue: assignments.at(0)?.queue.name ?? fate.job?.queue ?? null,
    flavors: [...new Set(flavors.map((flavor) => flavor.metadata.name))],
    nodes: Object.fromEntries([...nodes].sort(([a], [b]) => compareText(a, b))),
    preempts: [...fate.victims],
  };
}
