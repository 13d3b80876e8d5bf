import { createRequire } from 'node:module';
import type * as CronParser from 'cron-parser';
import { MILLISECOND, parseDuration, SECOND } from '../sim/model/duration.ts';
import { ValueError } from '../sim/model/value-error.ts';

const ALIASES = new Map([['@midnight', '@daily']]);

/** See `Scenario.parseSchedule`. The library is loaded only for a scenario that has a CronJob. */
export function parseSchedule(schedule: string, timeZone = 'UTC'): (after: number) => number {
  const text = schedule.trim();
  if (text.startsWith('@every ')) {
    const period = Math.max(SECOND, parseDuration(text.slice('@every '.length))) / MILLISECOND;
    return (after) => after + period;
  }
  const fields = text.split(/\s+/).length;
  if (!text.startsWith('@') && fields !== 5) throw new ValueError(`expected exactly 5 fields, found ${fields}`);
  // These would make the library draw at random, or follow rules that Kubernetes does not have.
  if (/#|\b[Hh]\b|\b\d*L\b/.test(text)) throw new ValueError('H, L and # are not allowed');
  const { CronExpressionParser }: typeof CronParser = createRequire(import.meta.url)('cron-parser');
  try {
    const expression = CronExpressionParser.parse(ALIASES.get(text) ?? text, { tz: timeZone, currentDate: 0 });
    const next = (after: number) => {
      expression.reset(new Date(after));
      return expression.next().getTime();
    };
    next(0);
    return next;
  } catch (error) {
    throw new ValueError(error instanceof Error ? error.message : String(error));
  }
}
