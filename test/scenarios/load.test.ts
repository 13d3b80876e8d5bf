import { describe, expect, test } from 'vitest';
import { buildScenario, loadScenario, parseScenario, readInputs } from '../../scenarios/load.ts';
import { HOUR, MINUTE } from '../../sim/model/duration.ts';
import { errorsIn, folderWith, job, manifestsOf, namesIn, node, own, pod, podSpec, yaml } from './input.ts';

const at = (time) => ({ annotations: { 'kubecast/at': time } });

describe('the model', () => {
  test('set-up objects exist before time 0, and work and late objects follow in file order', () => {
    const late = { ...node('late'), metadata: { name: 'late', ...at(60) } };
    const scenario = parseScenario(yaml(pod('first'), node('a'), late, job('last', podSpec(), at('1h'))));
    expect(scenario.setup).toEqual([node('a')]);
    expect(scenario.objects.map(({ time, order }) => [time, order])).toEqual([
      [0, 0],
      [MINUTE, 2],
      [HOUR, 3],
    ]);
    expect(scenario).toMatchObject({ seed: 1, until: undefined, warmup: 0, kueue: undefined, warnings: [] });
  });

  test('options win over the Scenario', () => {
    const text = yaml(own('Scenario', 's', { seed: 3, until: '1h', controlPlane: 'instant' }));
    expect(parseScenario(text)).toMatchObject({ seed: 3, until: HOUR, controlPlane: { bindsPerSecond: Infinity } });
    expect(parseScenario(text, { seed: 4, until: 60 })).toMatchObject({ seed: 4, until: MINUTE });
  });

  test('the given namespace goes to objects that name none, and never to a Node', () => {
    const text = yaml(node('a'), pod('p'), pod('q', podSpec(), { namespace: 'own' }));
    const namespaces = manifestsOf(parseScenario(text, { namespace: 'team' })).map(
      ({ metadata }) => metadata.namespace,
    );
    expect(namespaces).toEqual([undefined, 'team', 'own']);
  });

  test('generateName gives each object a name of its own', () => {
    const generated = job(undefined, podSpec(), { generateName: 'train-' });
    expect(namesIn(parseScenario(yaml(generated, generated)))).toEqual(['train-bbbbb', 'train-bbbbc']);
  });

  test('a change to env alone changes a pod template, so that it starts a rollout', () => {
    const templateWith = (value) => {
      const template = { spec: { containers: [{ name: 'main', env: [{ name: 'MODE', value }] }] } };
      const deployment = {
        apiVersion: 'apps/v1',
        kind: 'Deployment',
        metadata: { name: 'd' },
        spec: { selector: {}, template },
      };
      return manifestsOf(parseScenario(yaml(deployment)))[0].spec.template;
    };
    expect(templateWith('fast')).toEqual(templateWith('fast'));
    expect(templateWith('fast')).not.toEqual(templateWith('slow'));
    expect(JSON.stringify(templateWith('fast'))).not.toMatch(/MODE|fast/);
  });

  test('names from Object.prototype are ordinary names', () => {
    const labels = '{"__proto__": {"polluted": "yes"}, "constructor": "c"}';
    const scenario = parseScenario(
      `{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "constructor", "labels": ${labels}}}`,
    );
    expect(scenario.setup[0].metadata.labels).toEqual({ constructor: 'c' });
    expect(parseScenario('{apiVersion: x.io/v1, kind: constructor}').warnings).toHaveLength(1);
  });
});

describe('files', () => {
  test('a folder is read in order of name, without its subfolders or other files', async () => {
    const folder = folderWith({ 'b.yml': pod('b'), 'a.json': pod('a'), 'notes.md': '# {', 'sub/c.yaml': pod('c') });
    expect(namesIn(await loadScenario([folder]))).toEqual(['a', 'b']);
  });

  test('include takes globs relative to its file, and each file once', async () => {
    const folder = folderWith({
      'cluster/a.yaml': node('a'),
      'cluster/b.yaml': node('b'),
      'study/main.yaml': own('Scenario', 's', { include: ['../cluster/*.yaml', '../cluster/a.yaml', '*.yaml'] }),
    });
    expect(namesIn(await loadScenario([`${folder}/study/main.yaml`]))).toEqual(['a', 'b']);
  });

  test('an include that matches nothing is an error at that line', async () => {
    const folder = folderWith({
      'main.yaml': 'apiVersion: kubecast/v1\nkind: Scenario\nspec:\n  include:\n    - gone.yaml',
    });
    await expect(loadScenario([folder])).rejects.toThrow(
      /^[^\n]*main.yaml:5: .*spec.include\[0\]: no file matches[^\n]*$/,
    );
  });

  test('each worker cluster has files of its own', async () => {
    const folder = folderWith({
      'main.yaml': own('Scenario', 's', { clusters: { east: ['worker.yaml'], west: 'worker.yaml' } }),
      'worker.yaml': node('a'),
    });
    const { setup, clusters } = await loadScenario([`${folder}/main.yaml`]);
    expect(setup).toEqual([]);
    expect(clusters.map((cluster) => [cluster.clusterName, namesIn(cluster)])).toEqual([
      ['east', ['a']],
      ['west', ['a']],
    ]);
  });

  test("a step's files are relative to the Scenario, and their errors have their own place", async () => {
    const scenario = own('Scenario', 's', { timeline: [{ at: 5, kubectl: 'apply -f later/pod.yaml' }] });
    const good = folderWith({ 'main.yaml': scenario, 'later/pod.yaml': pod('p') });
    expect((await loadScenario([good])).timeline[0].action.manifests[0].metadata.name).toBe('p');
    const bad = folderWith({ 'main.yaml': scenario, 'later/pod.yaml': pod('p', podSpec({ cpu: 'x' })) });
    await expect(loadScenario([bad])).rejects.toThrow(/pod.yaml:1: Pod\/p: .*not a quantity/);
  });

  test('inputs survive being sent to a worker, and building does not change them', async () => {
    const inputs = await readInputs([folderWith({ 'a.yaml': node('a') })]);
    const copy = structuredClone(inputs);
    expect(buildScenario(inputs, { set: ['Node/a.status.allocatable.cpu=9'] }).setup[0].status.allocatable.cpu).toBe(9);
    expect(inputs).toEqual(copy);
    expect(buildScenario(copy).setup).toEqual([node('a')]);
  });
});

describe('two definitions', () => {
  test('at one time are an error that names both places', () => {
    expect(errorsIn(pod('p'), pod('p', podSpec(), { namespace: 'default', ...at('0s') }))).toEqual([
      expect.stringMatching(/^scenario.yaml:3: Pod\/p: is already defined at scenario.yaml:1; .*--overlay/),
    ]);
    expect(errorsIn(own('Scenario', 'a', {}), own('Scenario', 'b', {}))).toHaveLength(1);
  });

  test('at different times or in different namespaces are different objects', () => {
    expect(errorsIn(pod('p'), pod('p', podSpec(), at('1m')), pod('p', podSpec(), { namespace: 'other' }))).toEqual([]);
  });

  test('an overlay replaces the earlier in its place, and says so', async () => {
    const folder = folderWith({
      'base.yaml': yaml(pod('p'), pod('q')),
      'overlay.yaml': yaml(pod('r'), pod('p', podSpec({ cpu: 2 }))),
    });
    const scenario = await loadScenario([folder], { overlays: [`${folder}/overlay.yaml`] });
    expect(namesIn(scenario)).toEqual(['p', 'q', 'r']);
    expect(manifestsOf(scenario)[0].spec).toEqual(podSpec({ cpu: 2 }));
    expect(scenario.warnings).toEqual(['Pod/p: the overlay replaces the earlier definition']);
  });
});
