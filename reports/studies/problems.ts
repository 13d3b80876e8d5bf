import type { Finding, Summary } from '../summary.ts';
import { plain } from '../text.ts';
import type { Statement } from './presentation.ts';

/** The runs of one scenario or point, a seed each. */
interface Runs {
  name: string;
  summaries: readonly Summary[];
}

const CAVEATS = new Set(['ignored', 'all-warmup']);

/** Work that is refused or stuck makes the rest look fast, so it is told before any figure: once for each kind. */
export function problemsOf(groups: readonly Runs[]): Statement[] {
  const byCode = new Map<string, { first: Finding; names: Set<string> }>();
  for (const { name, summaries } of groups)
    for (const finding of summaries.flatMap(({ findings }) => findings)) {
      if (finding.severity !== 'problem' && !CAVEATS.has(finding.code)) continue;
      const entry = byCode.get(finding.code) ?? { first: finding, names: new Set() };
      byCode.set(finding.code, entry);
      entry.names.add(name);
    }
  return [...byCode.values()].map(({ first: { severity, text }, names: [name, ...others] }) => {
    const rest = others.length > 0 ? ` (and ${others.length} more)` : '';
    return { severity, text: plain(name ? `${name}${rest}: ${text}` : text) };
  });
}
