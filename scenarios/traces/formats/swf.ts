import { InputError } from '../../input-error.ts';
import type { History, Place } from '../history.ts';
import { lineBlocks } from '../line-blocks.ts';
import type { ReadOptions } from '../options.ts';

const FIELDS = 18;
const PROFILE = {};

/** The Standard Workload Format of the Parallel Workloads Archive. Each processor becomes a pod of one cpu. */
export function readSwf(file: string, options: ReadOptions, history: History): void {
  let line = 0;
  for (const block of lineBlocks(file)) {
    for (const text of block.slice(0, -1).split('\n')) {
      line++;
      const fields = text
        .replace(/;.*/, '')
        .trim()
        .split(/\s+/, FIELDS + 1);
      if (fields[0] === '') continue;
      const place = { file, line };
      const [number, submit, wait, duration, allocated, , , requested, , kilobytes] = numbersOf(fields, place);
      const job = {
        name: `${options.name}-${number ?? line}`,
        submit,
        start: submit === undefined || wait === undefined ? undefined : submit + wait,
        duration,
        state: 'finished' as const,
        pods: Math.ceil(requested || allocated || 0),
        requests: { cpu: 1000, memory: Math.ceil((kilobytes ?? 0) * 1024) },
      };
      history.add(job, PROFILE, place);
    }
  }
}

/** The fields up to the requested memory. The format writes -1 for what is missing. */
function numbersOf(fields: string[], place: Place): (number | undefined)[] {
  const remedy = `an SWF line is ${FIELDS} numbers with spaces between them, or a comment that starts with ";"`;
  if (fields.length < FIELDS)
    throw new InputError({ ...place, message: `the line has only ${fields.length} fields`, remedy });
  return fields.slice(0, 10).map((text, index) => {
    const number = Number(text);
    if (Number.isFinite(number)) return number < 0 ? undefined : number;
    throw new InputError({
      ...place,
      field: `field ${index + 1}`,
      message: `"${text.slice(0, 80)}" is not a number`,
      remedy,
    });
  });
}
