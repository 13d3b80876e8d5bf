import { compareText } from '../../sim/model/meta.ts';
import { entryOf } from '../maps.ts';
import { plain } from '../text.ts';

export type Labels = Readonly<Record<string, string>>;

export interface Family {
  type: 'counter' | 'gauge' | 'histogram';
  help: string;
  /** A histogram's upper bounds. */
  buckets?: readonly number[];
}

/** One metric with one set of labels. */
export class Metric {
  /** A histogram's is its sum. */
  value = 0;
  readonly bounds: readonly number[];
  /** By bucket, and then those above all bounds. */
  readonly counts: number[];

  constructor(bounds: readonly number[]) {
    this.bounds = bounds;
    this.counts = [...bounds.map(() => 0), 0];
  }

  observe(value: number): void {
    let bucket = 0;
    while (bucket < this.bounds.length && value > this.bounds[bucket]) bucket++;
    this.counts[bucket]++;
    this.value += value;
  }
}

/** Metrics in Prometheus's text format. */
export class Registry<Name extends string> {
  readonly #families: Record<Name, Family>;
  readonly #metrics = new Map<Name, Map<string, Metric>>();

  constructor(families: Record<Name, Family>) {
    this.#families = families;
  }

  metric(name: Name, labels: Labels): Metric {
    const metrics = entryOf(this.#metrics, name, () => new Map());
    const key = Object.entries(labels)
      .map(([label, value]) => `${label}=${JSON.stringify(plain(value))}`)
      .join();
    return entryOf(metrics, key, () => new Metric(this.#families[name].buckets ?? []));
  }

  render(): string {
    const lines = [...this.#metrics]
      .sort(([a], [b]) => compareText(a, b))
      .flatMap(([name, metrics]) => {
        const { type, help } = this.#families[name];
        const samples = [...metrics]
          .sort(([a], [b]) => compareText(a, b))
          .flatMap(([labels, metric]) =>
            type === 'histogram' ? histogramLines(name, labels, metric) : sample(name, [labels], metric.value),
          );
        return [`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`, ...samples];
      });
    return `${lines.join('\n')}\n`;
  }
}

function sample(name: string, labels: readonly string[], value: number): string {
  const stated = labels.filter(Boolean).join();
  return `${name}${stated && `{${stated}}`} ${value === Infinity ? '+Inf' : value}`;
}

function histogramLines(name: string, labels: string, { bounds, counts, value }: Metric): string[] {
  let total = 0;
  const buckets = counts.map((count, bucket) => {
    total += count;
    return sample(`${name}_bucket`, [labels, `le="${bounds[bucket] ?? '+Inf'}"`], total);
  });
  return [...buckets, sample(`${name}_sum`, [labels], value), sample(`${name}_count`, [labels], total)];
}
