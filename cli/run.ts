import type { Argv } from 'yargs';
import { checkAssertions, parseAssertion, type Verdict } from '../reports/assertions.ts';
import type { PrometheusMetrics } from '../reports/exports/prometheus.ts';
import { renderMarkdown } from '../reports/markdown.ts';
import { renderJson } from '../reports/saved-summary.ts';
import { MOST_WARNINGS, renderTerminal, renderVerdicts, type Screen } from '../reports/terminal.ts';
import { counted, formatSeconds, plain } from '../reports/text.ts';
import { InputError, loadScenario } from '../scenarios/load.ts';
import { ValueError } from '../sim/model/value-error.ts';
import type { Simulation } from '../sim/simulation.ts';
import { loadPlugins } from '../studies/plugins.ts';
import { type RunProgress, run } from '../studies/run.ts';
import { defineCommand } from './command.ts';
import { withProgress } from './progress.ts';
import { buildOptionsOf, pathsOf, printWarnings, repeatable, scenarioFilesAndFlags, single } from './scenario-flags.ts';

const FORMATS = ['text', 'json', 'markdown', 'prometheus'] as const;

function formatOf(text: string): (typeof FORMATS)[number] {
  const format = FORMATS.find((known) => known === text);
  if (!format) throw new ValueError(`"${text}" is not a format: use one of ${FORMATS.join(', ')}`);
  return format;
}

function folderOf(text: string): string {
  if (text === '') throw new ValueError('name a folder');
  return text;
}

function flags(parser: Argv) {
  return scenarioFilesAndFlags(parser)
    .options({
      output: { ...single('output', `What to print: ${FORMATS.join(', ')}`, formatOf), alias: 'o' },
      out: single('out', 'Write report.html, summary.json, CSV files and exports into this folder', folderOf),
      detail: { type: 'boolean', describe: 'With --out, also write pods.csv, events.csv and a Perfetto trace' },
      assert: repeatable("Exit 1 unless this holds, as in 'wait.p95 < 5m'"),
      plugin: repeatable('A JavaScript module of scheduler plugins'),
    })
    .example("$0 run cluster.yaml --assert 'wait.p95 < 5m'", 'Check a target')
    .example('$0 run manifests/ --out results', 'Write results/report.html');
}

export default defineCommand(flags, async (args) => {
  const { output = 'text', out, detail } = args;
  if (detail && !out)
    throw new InputError({ file: '--detail', message: 'it adds files to --out', remedy: 'add --out DIR' });
  const assertions = (args.assert ?? []).map(parseAssertion);
  const plugins = await loadPlugins(args.plugin);
  const scenario = await loadScenario(pathsOf(args), { ...buildOptionsOf(args), plugins });
  const prometheus = output === 'prometheus' ? await import('../reports/exports/prometheus.ts') : undefined;
  let metrics: PrometheusMetrics | undefined;
  const observe = (simulation: Simulation) => {
    metrics = prometheus && new prometheus.PrometheusMetrics(simulation);
  };
  const summary = await withProgress(({ signal, show }) => {
    const onProgress = (progress: RunProgress) => show(progress.share, describe(progress));
    return run(scenario, { out, detail, plugins, signal, observe, onProgress });
  });
  if (!summary) return;
  const verdicts = checkAssertions(summary, assertions);
  if (verdicts.some(({ passed }) => !passed)) process.exitCode = 1;

  const warnings = summary.findings.filter(({ code }) => code === 'warning').map(({ text }) => text);
  printWarnings(warnings.slice(output === 'text' && process.stdout.isTTY ? MOST_WARNINGS : 0));
  if (output === 'text') process.stdout.write(renderTerminal(summary, screenOf(process.stdout)));
  else if (output === 'markdown') process.stdout.write(renderMarkdown(summary, verdicts));
  else process.stdout.write(metrics?.render() ?? renderJson(summary));
  printVerdicts(verdicts, output === 'text' ? process.stdout : process.stderr);
  if (out && process.stderr.isTTY) process.stderr.write(`\nWrote ${plain(out)}: open report.html in a browser.\n`);
});

function describe({ simulatedSeconds, jobsSubmitted }: RunProgress): string {
  return `${formatSeconds(simulatedSeconds)} simulated, ${counted(jobsSubmitted, 'job')}`;
}

function screenOf(stream: NodeJS.WriteStream): Screen {
  return stream.isTTY ? { width: Math.max(40, Math.min(120, stream.columns || 100)), color: stream.hasColors() } : {};
}

/** Failures also go to standard error when the results do not reach the eye. */
function printVerdicts(verdicts: readonly Verdict[], stream: NodeJS.WriteStream): void {
  if (verdicts.length === 0) return;
  stream.write(`${stream === process.stdout ? '\n' : ''}${renderVerdicts(verdicts, screenOf(stream))}`);
  if (stream.isTTY || stream === process.stderr) return;
  process.stderr.write(
    renderVerdicts(
      verdicts.filter(({ passed }) => !passed),
      screenOf(process.stderr),
    ),
  );
}
