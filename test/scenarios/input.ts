import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { formatProblem } from '../../scenarios/input-error.ts';
import { inputsOf } from '../../scenarios/load.ts';
import { validate } from '../../scenarios/validate.ts';

export const yaml = (...documents) =>
  documents.map((one) => (typeof one === 'string' ? one.trim() : JSON.stringify(one))).join('\n---\n');

export const own = (kind, name, spec) => ({ apiVersion: 'kubecast/v1', kind, metadata: { name }, spec });

export const kueue = (kind, name, spec, version = 'v1beta2') => ({
  apiVersion: `kueue.x-k8s.io/${version}`,
  kind,
  metadata: { name },
  spec,
});

export const node = (name, allocatable = { cpu: 4, memory: '8Gi' }, labels = {}) => ({
  apiVersion: 'v1',
  kind: 'Node',
  metadata: { name, labels },
  status: { allocatable },
});

export const podSpec = (requests = { cpu: 1 }, more = {}) => ({
  restartPolicy: 'Never',
  containers: [{ name: 'main', image: 'work', resources: { requests } }],
  ...more,
});

export const pod = (name, spec = podSpec(), metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name, ...metadata },
  spec,
});

export const job = (name, spec = podSpec(), metadata = {}) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name, ...metadata },
  spec: { template: { spec } },
});

export const arrivals = (name, spec, object = pod(undefined)) =>
  own('Arrivals', name, { templates: [{ object }], ...spec });

export const DUMPED = { creationTimestamp: '2025-03-01T10:00:00Z' };

/** What `validate` prints for the text. */
export function report(text, options = {}) {
  const { errors, warnings } = validate(inputsOf(text), options);
  return { errors: errors.map(formatProblem), warnings: warnings.map(formatProblem) };
}

export const errorsIn = (...documents) => report(yaml(...documents)).errors;
export const warningsIn = (...documents) => report(yaml(...documents)).warnings;

export const manifestsOf = (scenario) => [
  ...scenario.setup,
  ...scenario.objects.map(({ template }) => template.manifest),
];
export const namesIn = (scenario) => manifestsOf(scenario).map(({ metadata }) => metadata.name);

/** A folder with these files, which is removed after the test. */
export function folderWith(files) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'kubecast-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), Buffer.isBuffer(content) ? content : yaml(content));
  }
  return folder;
}
