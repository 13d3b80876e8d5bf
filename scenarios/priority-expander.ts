import { isFields } from '../sim/model/fields.ts';
import type { NodePool } from '../sim/model/node.ts';
import { ValueError } from '../sim/model/value-error.ts';
import type { Findings } from './findings.ts';
import { type Document, textAt } from './read/document.ts';
import { parseYaml } from './read/yaml.ts';

const FORM = 'write each priority as a number with a list of patterns, such as 50: [".*spot.*"]';

function parsePriorities(text: string): [priority: number, pattern: RegExp][] {
  try {
    const [priorities] = parseYaml(text);
    if (!isFields(priorities)) throw new Error('there are no priorities');
    return Object.entries(priorities).flatMap(([priority, patterns]) => {
      if (!/^-?\d+$/.test(priority) || !Array.isArray(patterns)) throw new Error(`"${priority}" is not a priority`);
      return patterns.map((pattern): [number, RegExp] => [Number(priority), new RegExp(String(pattern))]);
    });
  } catch (error) {
    throw new ValueError(`${error instanceof Error ? error.message.split('\n')[0] : error}; ${FORM}`);
  }
}

/** Gives the pools that state no priority the one from Cluster Autoscaler's ConfigMap. One that it omits comes last. */
export function applyPriorityExpander(findings: Findings, configMap: Document, pools: NodePool[]): void {
  const text = textAt(configMap.value, 'data', 'priorities') ?? '';
  const priorities = findings.attempt(configMap, ['data', 'priorities'], () => parsePriorities(text)) ?? [];
  for (const pool of pools) {
    const matched = priorities.filter(([, pattern]) => pattern.test(pool.name)).map(([priority]) => priority);
    if (pool.autoscale) pool.autoscale = { priority: Math.max(Number.MIN_SAFE_INTEGER, ...matched), ...pool.autoscale };
  }
}
