import type { Argv } from 'yargs';
import { checkAssertions, parseSummaryAssertion, refuseUncheckable } from '../reports/assertions.ts';
import type { PrometheusMetrics } from '../reports/exports/prometheus.ts';
import { renderMarkdown } from '../reports/markdown.ts';
import { renderJson } from '../reports/saved-summary.ts';
import { MOST_WARNINGS, renderTerminal } from '../reports/terminal.ts';
import { counted, formatSeconds, plain } from '../reports/text.ts';
import { InputError, loadScenario } from '../scenarios/load.ts';
import type { Simulation } from '../sim/simulation.ts';
import { type RunProgress, run } from '../studies/run.ts';
import { defineCommand } from './command.ts';
import { ASSERT_FLAG, outFlag, outputFlag, printVerdicts, screenOf } from './output.ts';
import { withProgress } from './progress.ts';
import { buildOptionsOf, pathsOf, printWarnings, scenarioFilesAndFlags } from './scenario-flags.ts';
import { deferCompiling, tuneCompiler } from './tune-compiler.ts';

function flags(parser: Argv) {
  return scenarioFilesAndFlags(parser)
    .options({
      output: outputFlag(['text', 'json', 'markdown', 'prometheus']),
      out: outFlag('Write report.html, summary.json, CSV files and exports into this folder'),
      detail: { type: 'boolean', describe: 'With --out, also write pods.csv, events.csv and a Perfetto trace' },
      assert: ASSERT_FLAG,
    })
    .example("$0 cluster.yaml --assert 'wait.p95 < 5m'", 'Check a target')
    .example('$0 manifests/ --out results', 'Write results/report.html');
}

export default defineCommand(flags, async (args) => {
  const { output = 'text', out, detail } = args;
  if (detail && !out)
    throw new InputError({ file: '--detail', message: 'it adds files to --out', remedy: 'add --out DIR' });
  const assertions = (args.assert ?? []).map(parseSummaryAssertion);
  // Code that `launch` starts cannot import a user's file, but a chunk that it loads can.
  const plugins = args.plugin && (await (await import('../studies/plugins.ts')).loadPlugins(args.plugin));
  const scenario = await loadScenario(pathsOf(args), { ...buildOptionsOf(args), plugins });
  for (const assertion of assertions) refuseUncheckable(assertion, scenario);
  tuneCompiler(scenario);
  const resumeCompiling = deferCompiling();
  const prometheus = output === 'prometheus' ? await import('../reports/exports/prometheus.ts') : undefined;
  let metrics: PrometheusMetrics | undefined;
  const observe = (simulation: Simulation) => {
    metrics = prometheus && new prometheus.PrometheusMetrics(simulation);
  };
  const summary = await withProgress(({ signal, show }) => {
    const onProgress = (progress: RunProgress) => {
      resumeCompiling();
      show(progress.share, describe(progress));
    };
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
