import { objectInWords } from '../../sim/model/object-key.ts';
import { causeInWords } from '../causes.ts';
import { counted, formatNumber, formatSeconds, listed } from '../text.ts';
import { type Presentation, type Statement, statements } from './presentation.ts';
import type { Fit, FittedWork } from './results.ts';

const MOST_NAMES = 8;

export function presentFit(fit: Fit): Presentation {
  const { copies, copiesWithPreemption, moreCopiesFit } = fit;
  const count = `${moreCopiesFit && copies === copiesWithPreemption ? 'At least ' : ''}${formatNumber(copies)} ${copies === 1 ? 'copy fits' : 'copies fit'}`;
  const preempting = copiesWithPreemption > copies ? `, and ${formatNumber(copiesWithPreemption)} by preempting` : '';
  return {
    title: 'fit',
    subtitle: `submitted at ${formatSeconds(fit.at)}`,
    statements: [...fit.work.flatMap(statementsOf), ...statements('note', [`${count} in what is free${preempting}.`])],
    tables: [],
    sections: [],
  };
}

function statementsOf({
  kind,
  namespace,
  name,
  startsNow,
  wait,
  waitByCause,
  reason,
  clusterQueue,
  flavors,
  nodes,
  preempts,
}: FittedWork): Statement[] {
  const subject = objectInWords(kind, { namespace, name });
  const causes = listed(
    Object.entries(waitByCause).map(([cause, seconds]) => `${formatSeconds(seconds)} for ${causeInWords(cause)}`),
  );
  const placements = Object.entries(nodes).map(([node, pods]) => (pods > 1 ? `${node} (${pods} pods)` : node));
  const details = [
    reason && `${startsNow ? 'At first' : 'Why not now'}: ${reason}`,
    clusterQueue &&
      flavors.length > 0 &&
      `It is admitted by ${clusterQueue} in ${flavors.length > 1 ? 'flavors' : 'flavor'} ${listed(flavors)}.`,
    placements.length > 0 && `It goes to ${counted(placements.length, 'node')}: ${listed(placements, MOST_NAMES)}.`,
    preempts.length > 0 && `It preempts ${listed(preempts, MOST_NAMES)}.`,
  ].filter((line) => typeof line === 'string');
  const waiting = wait && causes ? `, after waiting ${causes}` : '';
  const verdict = startsNow
    ? statements('note', [`${subject} starts now${waiting}.`])
    : wait === null
      ? statements('problem', [
          `${subject} does not start before the run ends${causes && `, after waiting ${causes}`}.`,
        ])
      : statements('caution', [`${subject} starts in ${formatSeconds(wait)}${waiting}.`]);
  return [...verdict, ...statements('note', details)];
}
