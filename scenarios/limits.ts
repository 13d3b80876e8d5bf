/** The largest input that kubecast takes. Each is well above real use; docs/scenarios.md lists them. */
export const LIMITS = {
  nodes: 500_000,
  /** Pods that one object asks for, or that the manifests or one source ask for at one instant. */
  podsAtOnce: 5_000_000,
  /** Objects that one Arrivals submits, or pods that one Job completes, over a whole run. */
  arrivals: 100_000_000,
  /** Jobs of one Trace, before and after scaling. */
  traceJobs: 10_000_000,
  /** Objects in one file. */
  objects: 1_000_000,
  /** Checking stops after this many errors. */
  problems: 1000,
  nesting: 100,
  /** Values that a file's YAML aliases add to it. */
  aliasedValues: 2_000_000,
  /** Characters of one object. */
  objectSize: 64 * 2 ** 20,
  /** Bytes of one file, once unzipped. */
  fileSize: 8 * 2 ** 30,
} as const;
