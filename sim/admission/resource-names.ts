export const HUGE_PAGES = 'hugepages-';

function isNative(resource: string): boolean {
  return !resource.includes('/') || resource.includes('kubernetes.io/');
}

export function isExtended(resource: string): boolean {
  return !isNative(resource) && !resource.startsWith('requests.');
}

export function isHugePages(resource: string): boolean {
  return resource.startsWith(HUGE_PAGES);
}

/** Whether a request may be below its limit. */
export function canOvercommit(resource: string): boolean {
  return isNative(resource) && !isHugePages(resource);
}

export function isCpuOrMemory(resource: string): boolean {
  return resource === 'cpu' || resource === 'memory';
}

export function isCompute(resource: string): boolean {
  return isCpuOrMemory(resource) || resource === 'ephemeral-storage';
}

export function isPodLevel(resource: string): boolean {
  return isCpuOrMemory(resource) || isHugePages(resource);
}
