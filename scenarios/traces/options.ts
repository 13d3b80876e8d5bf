import type { Conventions } from './cells.ts';

/** The fields of a Trace that say how its files are read. */
export interface ReadOptions extends Conventions {
  /** The Trace's name, which starts the names of jobs that have only a number. */
  name: string;
  columns: Record<string, string>;
  /** What a bare number in a column counts, such as `memory: Mi` or `duration: m`. */
  units: Record<string, string>;
}
