import { compareText } from '../../model/meta.ts';

export const NO_DOMAIN = -1;

/** The number of leading levels at which two domains have the same label values. */
function sharedLevels(a: readonly string[], b: readonly string[]): number {
  let level = 0;
  while (level < a.length && a[level] === b[level]) level++;
  return level;
}

export function compareValues(a: readonly string[], b: readonly string[]): number {
  const level = sharedLevels(a, b);
  return level === a.length ? 0 : compareText(a[level], b[level]);
}

/**
 * A topology's domains, numbered level by level from the top and within a level by their label values. So a domain's
 * children are consecutive, and the lower number wins a tie, as in Kueue.
 */
export class DomainTree {
  readonly size: number;
  readonly lowestLevel: number;
  /** Level `l` has the domains from `levelStart[l]` up to `levelStart[l + 1]`. */
  readonly levelStart: readonly number[];
  readonly parent: Int32Array;
  /** Above the lowest level, domain `d` has the children from `firstChild[d]` up to `firstChild[d + 1]`. */
  readonly firstChild: Int32Array;

  /** `leaves` are the distinct label values of the lowest domains, in the order of `compareValues`. */
  constructor(levelCount: number, leaves: readonly (readonly string[])[]) {
    const shared = leaves.map((values, index) => (index === 0 ? 0 : sharedLevels(values, leaves[index - 1])));
    const levelStart = [0];
    for (let level = 0; level < levelCount; level++)
      levelStart.push(levelStart[level] + shared.filter((levels) => levels <= level).length);
    this.levelStart = levelStart;
    this.lowestLevel = levelCount - 1;
    this.size = levelStart[levelCount];
    this.parent = new Int32Array(this.size).fill(NO_DOMAIN);
    this.firstChild = new Int32Array(this.size + 1).fill(this.size);
    const next = [...levelStart];
    for (const firstNew of shared)
      for (let level = firstNew; level < levelCount; level++) {
        const domain = next[level]++;
        if (level > 0) this.parent[domain] = next[level - 1] - 1;
        if (level < this.lowestLevel) this.firstChild[domain] = next[level + 1];
      }
  }

  get firstLeaf(): number {
    return this.levelStart[this.lowestLevel];
  }

  ancestorOf(leaf: number, level: number): number {
    let domain = leaf;
    while (domain >= this.levelStart[level + 1]) domain = this.parent[domain];
    return domain;
  }

  firstLeafIn(domain: number): number {
    return domain < this.firstLeaf ? this.firstLeafIn(this.firstChild[domain]) : domain;
  }

  lastLeafIn(domain: number): number {
    return domain < this.firstLeaf ? this.lastLeafIn(this.firstChild[domain + 1] - 1) : domain;
  }

  /** Adds the counts at a level, by default the leaves', to those of the domains above them. */
  addUp(counts: Int32Array, level = this.lowestLevel): void {
    const { parent, levelStart } = this;
    for (let domain = levelStart[level + 1] - 1; domain >= levelStart[1]; domain--)
      counts[parent[domain]] += counts[domain];
  }

  domainsAt(level: number): number[] {
    const domains = [];
    for (let domain = this.levelStart[level]; domain < this.levelStart[level + 1]; domain++) domains.push(domain);
    return domains;
  }
}
