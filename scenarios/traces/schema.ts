import { z } from 'zod';
import { fields, labels, text } from '../schemas/fields.ts';
import { ownKind } from '../schemas/kubecast.ts';

export const trace = z.lazy(() => {
  const spec = fields({
    file: z
      .union([z.array(text).min(1), text.transform((path) => [path])])
      .describe('The history: a path or glob relative to this file, or a list of them.'),
    format: z.enum(['csv', 'workloads', 'swf', 'sacct', 'openb']).default('csv'),
    scale: z
      .number()
      .min(0)
      .max(10_000)
      .default(1)
      .describe('Multiplies the number of jobs, keeping their hour and weekday.'),
    queue: text.optional().describe('The LocalQueue of jobs that name none.'),
    template: z.looseObject({}).optional().describe('The object that each row fills in. Default: a Job.'),
    from: z
      .union([text, z.number()])
      .optional()
      .describe('The moment of the history that is time 0. Default: its start.'),
    columns: labels
      .default({})
      .describe('The file\'s header for each column that it names otherwise, as in {submit: "Created"}.'),
    units: labels.default({}).describe('What a bare number in a csv column counts, as in {memory: Mi, duration: m}.'),
    dateOrder: z.enum(['day-first', 'month-first']).optional().describe('For dates such as 01/02/2025.'),
    decimal: z.enum(['.', ',']).optional().describe('For numbers such as 1,250.'),
  });
  return ownKind('Trace', spec);
});

export type TraceObject = z.output<typeof trace>;
