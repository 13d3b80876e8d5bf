import type { Verdict } from '../reports/assertions.ts';
import { renderVerdicts, type Screen } from '../reports/terminal.ts';
import { ValueError } from '../sim/model/value-error.ts';
import { repeatable, single } from './scenario-flags.ts';

// What `run` and the studies share.

export const ASSERT_FLAG = repeatable("Exit 1 unless this holds, as in 'wait.p95 < 5m'");

export function outputFlag<const Format extends string>(formats: readonly Format[]) {
  const formatOf = (text: string) => {
    const format = formats.find((known) => known === text);
    if (!format) throw new ValueError(`"${text}" is not a format: use one of ${formats.join(', ')}`);
    return format;
  };
  return { ...single('output', `What to print: ${formats.join(', ')}`, formatOf), alias: 'o' };
}

export function outFlag(describe: string) {
  return single('out', describe, (text) => {
    if (text === '') throw new ValueError('name a folder');
    return text;
  });
}

export function screenOf(stream: NodeJS.WriteStream): Screen {
  return stream.isTTY ? { width: Math.max(40, Math.min(120, stream.columns || 100)), color: stream.hasColors() } : {};
}

/** Failures also go to standard error when the results do not reach the eye. */
export function printVerdicts(verdicts: readonly Verdict[], stream: NodeJS.WriteStream): void {
  if (verdicts.length === 0) return;
  stream.write(`${stream === process.stdout ? '\n' : ''}${renderVerdicts(verdicts, screenOf(stream))}`);
  if (stream.isTTY || stream === process.stderr) return;
  process.stderr.write(
    renderVerdicts(
      verdicts.filter(({ passed }) => !passed),
      screenOf(process.stderr),
    ),
  );
}
