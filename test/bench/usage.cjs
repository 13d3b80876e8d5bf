// Preloaded into a measured process: reports what all its threads used.
const { isMainThread } = require('node:worker_threads');

if (isMainThread) process.on('exit', () => require('node:fs').writeSync(3, JSON.stringify(process.resourceUsage())));
