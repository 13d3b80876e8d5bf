import { parseValue } from '../model/distribution.ts';
import type { Drawn } from '../model/draws.ts';
import { parseDuration, SECOND } from '../model/duration.ts';
import type { ObjectMeta } from '../model/meta.ts';
import type { PodTemplateSpec } from '../model/pod.ts';

/** What a pod does once it is bound. `Infinity` is never. */
export interface Timing {
  startup: number | Drawn;
  duration: number | Drawn;
  /** Before the grace period caps it. */
  shutdown: number | Drawn;
  exitCode: number | Drawn;
  /** How often it saves its progress; 0 for never. */
  checkpoint: number | Drawn;
}

const SHELL = /^(?:\S*\/)?(?:ba|a|da)?sh -\w*c /;
const SLEEP = /^(?:exec )?(?:\S*\/)?sleep +(\d{1,9}(?:\.\d+)?[smhd]?)$/;
/** A statement that only prints. */
const PRINT = /^(?:(?:echo|date)(?: [^|&`(]*)?)?$/;

/** The first of these objects' `kubecast/NAME` annotations. */
function timingAnnotation(name: string, ...holders: (ObjectMeta | undefined)[]): number | Drawn | undefined {
  const value = holders.map((holder) => holder?.annotations?.[`kubecast/${name}`]).find((found) => found !== undefined);
  return typeof value === 'string' ? parseValue(name === 'exit-code' ? 'count' : 'duration', value) : value;
}

/** A pod ends when its last container does. */
function sleepTime({ spec }: PodTemplateSpec): number {
  if ((spec.restartPolicy ?? 'Always') === 'Always') return Infinity;
  const times = spec.containers.flatMap(({ command = [], args = [] }) => {
    const script = [...command, ...args].join(' ').trim().replace(SHELL, '');
    const [only = '', ...others] = script
      .split(/&&|[;\n]/)
      .map((statement) => statement.trim())
      .filter((statement) => !PRINT.test(statement));
    const time = others.length === 0 ? SLEEP.exec(only)?.[1] : undefined;
    return time
      ? [Math.min(Number.parseFloat(time) * parseDuration(`1${/[mhd]$/.exec(time) ?? 's'}`), 3e9 * SECOND)]
      : [];
  });
  return times.length > 0 ? Math.round(Math.max(...times)) : Infinity;
}

export function timingOf(template: PodTemplateSpec, owner: ObjectMeta | undefined): Timing {
  const stated = (name: string) => timingAnnotation(name, template.metadata, owner);
  return {
    startup: stated('startup') ?? 0,
    duration: stated('duration') ?? sleepTime(template),
    shutdown: stated('shutdown') ?? Infinity,
    exitCode: stated('exit-code') ?? 0,
    checkpoint: stated('checkpoint') ?? 0,
  };
}
