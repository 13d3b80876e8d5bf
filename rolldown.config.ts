import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { defineConfig, type RolldownOptions } from 'rolldown';
import { plainFields } from './build/plain-fields.ts';

const forNode: RolldownOptions = {
  platform: 'node',
  // It starts its threads from files of its own.
  external: ['piscina'],
  optimization: { inlineConst: true },
  resolve: { alias: { 'string-width': path.resolve('build/text-width.ts') } },
  // yargs uses it only for configuration files, which kubecast has none of.
  checks: { emptyImportMeta: false },
  logLevel: 'warn',
};

const codeCache = {
  name: 'code-cache',
  writeBundle() {
    const command = ['dist/cli/write-code-cache.js', 'run', 'scenarios/examples/gpu-cluster-day.yaml', '--until', '1h'];
    execFileSync(process.execPath, command, { stdio: 'pipe' });
  },
};

// tsc writes only the types. Finding and linking 600 modules would be half of a small run.
export default defineConfig([
  {
    ...forNode,
    input: {
      index: 'index.ts',
      worker: 'studies/worker.ts',
      'cli/main': 'cli/main.ts',
      'cli/write-code-cache': 'cli/write-code-cache.ts',
    },
    plugins: [plainFields()],
    output: { dir: 'dist', cleanDir: true, chunkFileNames: 'chunks/[name].js' },
  },
  {
    input: 'reports/page/browser/main.ts',
    output: { file: 'dist/page-script.js', format: 'iife', comments: false },
  },
  // Node 20 has no code cache for ES modules.
  {
    ...forNode,
    input: 'cli/program.ts',
    plugins: [plainFields(), codeCache],
    output: {
      dir: 'dist/cli',
      format: 'cjs',
      strict: true,
      comments: false,
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name].cjs',
    },
  },
]);
