import path from 'node:path';
import { defineConfig } from 'rolldown';

// Finding and linking 500 modules takes half of a small run, so the command line is bundled over what tsc wrote.
// The library stays as tsc left it.
export default defineConfig({
  input: { 'cli/main': 'cli/main.ts', 'cli/bundle/worker': 'studies/worker.ts' },
  platform: 'node',
  // It starts its threads from files of its own.
  external: ['piscina'],
  resolve: { alias: { 'string-width': path.resolve('cli/text-width.ts') } },
  logLevel: 'warn',
  optimization: { inlineConst: true },
  output: { dir: 'dist', chunkFileNames: 'cli/bundle/[name].js' },
});
