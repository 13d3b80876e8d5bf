import { isFields, valueAt } from '../sim/model/fields.ts';
import type { Manifest } from '../sim/model/meta.ts';
import type { Action, Step } from '../sim/model/steps.ts';
import { ValueError } from '../sim/model/value-error.ts';
import { Decoder, whole } from './decoder.ts';
import { Findings } from './findings.ts';
import { Gatherer } from './gather.ts';
import { formatProblem } from './input-error.ts';
import type { Inputs } from './inputs.ts';
import { type KubectlContext, parseKubectl, parseNodes } from './kubectl/index.ts';
import { LIMITS } from './limits.ts';
import { type Document, listAt } from './read/document.ts';
import { filesMatching, isMissing } from './read/files.ts';
import { slim, withEnvChecksum } from './read/slim.ts';
import { timelineStep } from './schemas/kubecast.ts';
import { checkWork, podsAskedBy } from './work.ts';

interface Surroundings {
  inputs: Inputs;
  decoder: Decoder;
  namespace: string;
}

/** A Scenario's steps by their place in its timeline, without those that have errors. */
export function parseTimeline(document: Document, surroundings: Surroundings): Map<Step, number> {
  const context = contextOf(document, surroundings);
  const steps = new Map<Step, number>();
  for (const [index, written] of listAt(document.value, 'spec', 'timeline').entries()) {
    // Each is decoded again by itself, so that an error elsewhere in the Scenario does not hide its own.
    const { data } = timelineStep.safeParse(written, { jitless: true });
    if (!data) continue;
    const { at, kubectl, fail, recover } = data;
    const verb = fail === undefined ? 'recover' : 'fail';
    const nodes = fail ?? recover ?? '';
    const path = ['spec', 'timeline', index, kubectl === undefined ? verb : 'kubectl'];
    const action = surroundings.decoder.findings.attempt(document, path, (): Action => {
      return kubectl === undefined
        ? { verb, targets: [parseNodes(nodes)] }
        : withinLimits(parseKubectl(kubectl, context));
    });
    if (action) steps.set({ at, command: kubectl ?? `${verb} ${nodes}`, action }, index);
  }
  return steps;
}

/** A target that is missing only because its own document has an error is not reported too. */
export function checkTimeline(
  document: Document,
  steps: ReadonlyMap<Step, number>,
  faultOf: (step: Step) => string | undefined,
  findings: Findings,
): void {
  if (findings.mayLack('NodePool', 'Arrivals', 'Trace')) return;
  for (const [step, index] of steps) {
    const { action } = step;
    const message = 'targets' in action && !action.targets.some(({ kind }) => findings.mayLack(kind)) && faultOf(step);
    const field = action.verb === 'fail' || action.verb === 'recover' ? action.verb : 'kubectl';
    if (message) findings.error(document, { path: ['spec', 'timeline', index, field], message });
  }
}

function withinLimits(action: Action): Action {
  if (action.verb === 'scale') checkPodCount(action.replicas);
  return action;
}

function checkPodCount(pods: number): void {
  if (pods > LIMITS.podsAtOnce)
    throw new ValueError(`${pods} pods are over the limit of ${LIMITS.podsAtOnce}: ask for fewer`);
}

function contextOf(document: Document, { inputs, decoder, namespace }: Surroundings): KubectlContext {
  const { findings } = decoder;

  return {
    namespace,
    decode: (raw) => decodeAlone(raw, findings.ignored),
    objectsIn(path, ownNamespace) {
      const files = filesMatching(path, document.source.file);
      if (files.length === 0 || isMissing(files[0]))
        throw new ValueError(`no file matches "${path}": paths are relative to this file`);
      return new Gatherer(inputs, findings, ownNamespace).addFiles(files).documents.flatMap((one) => {
        const manifest = decoder.manifest(whole(one));
        if (manifest) checkWork(decoder, whole(one), manifest);
        return manifest ?? [];
      });
    },
  };
}

/** An object that a step has made or patched. Any fault in it is the step's. */
function decodeAlone(raw: unknown, ignored: ReadonlySet<string>): Manifest {
  const findings = new Findings([...ignored]);
  const value = (isFields(raw) && slim(withEnvChecksum(raw))) || {};
  const document = { value, source: { file: '' }, path: [] };
  const manifest = new Decoder(findings).manifest({ ...whole(document), isPatched: true });
  const [problem] = findings.problems;
  if (!manifest)
    throw new ValueError(problem ? formatProblem({ ...problem, file: undefined }) : 'its kind is not simulated');
  checkPodCount(podsAskedBy(valueAt(manifest, 'spec')));
  return manifest;
}
