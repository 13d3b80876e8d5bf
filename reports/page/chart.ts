/** `seconds` is a duration, `share` runs from 0 to 1, and `bytes` takes binary suffixes. */
export type Unit = 'number' | 'seconds' | 'share' | 'bytes';

export interface Series {
  name: string;
  /** One for each value of x; null leaves a gap. */
  values: (number | null)[];
  /** Default: `line`. Areas and bars stack. `points` is a line with its points marked. */
  style?: 'line' | 'dashed' | 'area' | 'bars' | 'points';
  /** A place in the palette. Default: the series' own place. */
  color?: number;
  /** The ends of an interval, drawn as a band. */
  interval?: { low: (number | null)[]; high: (number | null)[] };
}

/** Rows of cells, one for each value of x. Each character is a level from `0` (empty) to `X` (full); a space is no cell. */
export interface HeatMap {
  rows: string[];
  labels: string[];
}

/** One thing that a chart can show. A chart with several gets a menu. */
export interface View {
  name: string;
  unit: Unit;
  series: Series[];
  heatMap?: HeatMap;
}

export interface Axis {
  values: number[];
  /** `time` axes zoom together and show the page's marks. `log` is for durations. */
  scale: 'time' | 'log' | 'linear';
  unit: Unit;
  label?: string;
  /** Names for the values 0, 1, 2..., when they are not numbers. */
  categories?: string[];
}

/** Plain data, drawn in the browser by browser/draw.ts. */
export interface Chart {
  title: string;
  note?: string;
  /** Takes a whole row. */
  wide?: boolean;
  x: Axis;
  views: View[];
}

/** A moment that every time chart marks. */
export interface Mark {
  at: number;
  label: string;
}
