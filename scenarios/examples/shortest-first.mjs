// A queue-order plugin for kubecast: among pods of one priority, the one that will end soonest is tried first.

/** @type {import('kubecast').SchedulerPlugin} */
export default {
  name: 'ShortestFirst',
  // Two endless pods give NaN, which counts as a tie.
  queueSort: (a, b) => b.priority - a.priority || a.duration - b.duration,
};
