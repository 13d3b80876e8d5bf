import { randomStream } from '../../sim/engine/random.ts';
import { drawerOf, type WorkTemplate } from '../../sim/model/draws.ts';
import { SECOND } from '../../sim/model/duration.ts';
import { NO_INDEX, type WorkCursor } from '../../sim/model/scenario.ts';
import type { History } from './history.ts';
import type { Schedule } from './replay.ts';

/** What a cursor needs to turn a history's rows into submissions. */
export interface Submissions {
  history: History;
  /** By kind of job; none for a kind whose jobs are all left out. */
  templates: readonly (WorkTemplate | undefined)[];
  /** By row. A job without one is numbered. */
  names: readonly (string | undefined)[];
  firstNumber: number;
  /** Names the stream that the template's own distributions are drawn from. */
  key: string;
  order: number;
  /** When the history's time 0 is, in microseconds. */
  startsAt: number;
}

/** Stands in an empty trace's cursor, which is never submitted. */
const NO_TEMPLATE: WorkTemplate = {
  manifest: { apiVersion: 'v1', kind: 'Pod', metadata: { name: '' } },
  variables: [],
  className: '',
};

export class TraceCursor implements WorkCursor {
  time = 0;
  readonly order: number;
  template = NO_TEMPLATE;
  draws: number[] = [];
  index = NO_INDEX;
  name: string | undefined = undefined;
  recordedWait: number | undefined = undefined;
  readonly #submissions: Submissions;
  readonly #schedule: Schedule;
  readonly #drawers: readonly (((draws: number[]) => void) | undefined)[];
  #next = 0;

  constructor(submissions: Submissions, schedule: Schedule, seed: number) {
    const random = randomStream(seed, submissions.key);
    this.order = submissions.order;
    this.#submissions = submissions;
    this.#schedule = schedule;
    this.#drawers = submissions.templates.map((template) => template && drawerOf(template.variables, random));
    this.advance();
  }

  advance(): void {
    const { history, templates, names, firstNumber } = this.#submissions;
    const schedule = this.#schedule;
    const position = this.#next++;
    const row = schedule.rows[position];
    const template = row === undefined ? undefined : templates[history.kind[row]];
    if (!template) {
      this.time = Infinity;
      return;
    }
    const copy = schedule.copies[position];
    const name = names[row];
    const waited = history.start[row] - history.submit[row];
    this.time = this.#submissions.startsAt + Math.round(schedule.at[position] * SECOND);
    this.template = template;
    this.index = firstNumber + copy * history.length + row;
    this.name = name === undefined || copy > 0 ? undefined : name;
    this.recordedWait = copy === 0 && waited >= 0 ? Math.round(waited * SECOND) : undefined;
    this.#draw(row, schedule.durations[position]);
  }

  #draw(row: number, duration: number): void {
    const { history } = this.#submissions;
    const kind = history.kind[row];
    const { resources, profile } = history.kinds[kind];
    const { draws } = this;
    draws.length = this.template.variables.length;
    draws[0] = Math.round(duration * SECOND);
    draws[1] = history.pods[row];
    if (!profile.podSets)
      for (let index = 0; index < resources.length; index++) draws[2 + index] = history.amount(row, index);
    this.#drawers[kind]?.(draws);
  }
}
