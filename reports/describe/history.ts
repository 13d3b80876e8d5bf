import type { Note } from '../../sim/cluster/events.ts';
import type { LoggedEvent, Subject } from '../objects/event-log.ts';
import { NONE } from '../objects/fields.ts';
import { formatNumber } from '../text.ts';
import { type Line, section, table } from './layout.ts';
import { formatTime } from './wait-layout.ts';

/** A long history keeps its beginning and its end. */
const FIRST_EVENTS = 15;
const LAST_EVENTS = 35;

/** What happened to one object, and to the objects that belong to it. */
export class History {
  readonly subject: Subject;
  readonly #events: LoggedEvent[] = [];
  #dropped = 0;

  constructor(subject: Subject) {
    this.subject = subject;
  }

  add(note: Note, now: number): void {
    const events = this.#events;
    const last = events.at(-1);
    if (last?.name === note.name && last.reason === note.reason && last.message === note.message) {
      last.count++;
      last.last = now;
    } else if (events.push({ ...note, count: 1, first: now, last: now }) > FIRST_EVENTS + LAST_EVENTS) {
      this.#dropped += events.splice(FIRST_EVENTS, 1)[0].count;
    }
  }

  /** Times count from the start of the run. */
  lines(): Line[] {
    if (this.#events.length === 0) return [['Events:', NONE]];
    const rows = this.#events.map(({ type, reason, first, last, count, kind, name, message }) => [
      type,
      reason,
      count > 1 ? `${formatTime(first)} (x${count} until ${formatTime(last)})` : formatTime(first),
      kind === this.subject.kind && name === this.subject.name ? '' : `${kind.toLowerCase()}/${name}`,
      message,
    ]);
    if (this.#dropped > 0)
      rows.splice(FIRST_EVENTS, 0, ['...', '', '', '', `${formatNumber(this.#dropped)} more events`]);
    return section('Events', table(['Type', 'Reason', 'Time', 'From', 'Message'], rows));
  }
}
