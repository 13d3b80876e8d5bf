import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../scenarios/input-error.ts';
import { filesOfCommand, parseKubectl } from '../../scenarios/kubectl/index.ts';
import { parseSelector } from '../../scenarios/kubectl/selector.ts';
import { strategicMerge } from '../../scenarios/kubectl/strategic-merge.ts';
import { parseScenario } from '../../scenarios/load.ts';
import { ValueError } from '../../sim/model/value-error.ts';
import { deployment, node, play, pod, pool, timeline, yamlOf } from '../sim/play.ts';

const context = { namespace: 'default', objectsIn: () => [], decode: (raw) => raw };
const parse = (command) => parseKubectl(command, context);
const cluster = [node('alpha', { rack: 'r1' }), pool('gpu', 2), deployment('web', 1), pod('tool')];
const load = (command) => parseScenario(yamlOf(timeline(['1s', command]), cluster));

test.each([
  'scale deployment web --replicas=2 -n shop',
  'kubectl -n shop scale deploy/web --replicas 2',
  'scale --namespace=shop Deployments.v1.apps web --replicas=2',
  'scale -nshop deployment.apps/web --replicas=2 -o name',
  'scale -n=shop deploy "web" --replicas=2',
])('%s', (command) => {
  expect(parse(command)).toMatchObject({
    replicas: 2,
    targets: [{ kind: 'Deployment', namespace: 'shop', name: 'web' }],
  });
});

test('kinds, -A and selectors make one target for each kind', () => {
  expect(parse('delete po,jobs -A -l a').targets).toEqual(
    ['Pod', 'Job'].map((kind) => ({
      kind,
      selector: { matchExpressions: [{ key: 'a', operator: 'Exists' }] },
      fields: [],
    })),
  );
  expect(filesOfCommand('apply -f a.yaml,b.yaml --filename=c')).toEqual(['a.yaml', 'b.yaml', 'c']);
});

test.each([
  ['', undefined],
  ['--now', 1e6],
  ['--grace-period=0', 1e6],
  ['--grace-period -1 --force', 0],
  ['--grace-period=5 --force', 5e6],
])('the grace period of delete %s', (flags, gracePeriod) => {
  expect(parse(`delete pod a ${flags}`).gracePeriod).toBe(gracePeriod);
});

test('selectors have all the forms of kubectl', () => {
  const { matchExpressions } = parseSelector('a=1, b != 2,c in (x, y),!d,e>4');
  expect(matchExpressions.map(({ operator }) => operator)).toEqual(['In', 'NotIn', 'In', 'DoesNotExist', 'Gt']);
  expect(matchExpressions[2].values).toEqual(['x', 'y']);
});

test('a strategic merge joins containers by name, replaces other lists and obeys directives', () => {
  const live = { containers: [{ name: 'a', image: '1' }, { name: 'b' }], tolerations: [{ key: 'x' }], old: 1 };
  const patch = {
    containers: [{ name: 'a', args: ['x'] }, { name: 'b', $patch: 'delete' }, { name: 'c' }],
    tolerations: [],
    old: null,
  };
  expect(strategicMerge(live, patch)).toEqual({
    containers: [{ name: 'c' }, { name: 'a', image: '1', args: ['x'] }],
    tolerations: [],
  });
});

test.each([
  ['drian alpha', 'did you mean "drain"'],
  ['drain alpha --ignore-daemonset', 'did you mean "--ignore-daemonsets"'],
  ['drain alpah', 'did you mean "alpha"'],
  ['drain -l rack=r2', 'no Node of the scenario matches'],
  ['fail gpu-2', 'no Node "gpu-2"'],
  ['delete pod -l app=wbe', 'did you mean "app=web"'],
  ['scale deploy web -n shop --replicas=1', 'add -n default'],
  ['scale deploy web', '--replicas is missing'],
  ['taint node alpha a=b', 'is not a taint'],
  ['taint node alpha a:NoSchedul', 'did you mean "NoSchedule"'],
  ['delete pods', 'add a name, -l SELECTOR or --all'],
  ['cordon alpha && drain alpha', 'needs a shell'],
  ["label node alpha 'a=b", 'left open'],
  ['apply -f https://example.com/a.yaml', 'only local files'],
  ['apply -k base', 'is not simulated'],
  [`patch deploy web -p '{"spec":'`, 'cannot be read'],
  [`patch deploy web -p '{"spec":{"replicsa":2}}'`, 'cannot be decoded'],
  [`patch deploy web -p '&a {x: *a}'`, 'cannot be read'],
  ['set resources deploy web --limits=memory=2GB', 'cannot be decoded'],
  ['run x --image=app --limits=memory=2GB', '2GB'],
])('%s is bad input', (command, text) => {
  expect(() => load(command)).toThrow(InputError);
  expect(() => load(command)).toThrow(text);
});

test.each(['fail gpu-1', 'delete pod web-abc12-x9z', 'label ns default a=b', 'delete job gone --ignore-not-found'])(
  '%s has a target that may come to exist',
  (command) => expect(load(command).timeline).toHaveLength(1),
);

test.each(['strategic', 'merge', 'json'])('a %s patch cannot reach a prototype', (type) => {
  const merge = '{"metadata":{"__proto__":{"polluted":1}}}';
  const body = type === 'json' ? '[{"op":"add","path":"/metadata/__proto__/polluted","value":"1"}]' : merge;
  try {
    play(timeline(['0s', `patch deploy web --type=${type} -p '${body}'`]), cluster);
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
  }
  expect({}.polluted).toBeUndefined();
});

test('any command gives an action or a clear error', () => {
  const verbs = [
    'taint',
    'label',
    'drain',
    'cordon',
    'scale',
    'delete',
    'patch',
    'apply',
    'run',
    'set resources',
    'set image',
    'rollout restart',
  ];
  const known =
    `node pod deploy/web a a=b a- a:NoExecute -l -p {} [] '{"a":1}' --type=json --all -A -n -f -- - --image=a --replicas=1
    --timeout --overrides --limits=cpu=1 --field-selector --grace-period --cascade --__proto__ --constructor constructor`.split(
      /\s+/,
    );
  const words = fc.array(fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...known) }, fc.string()), { maxLength: 6 });
  const check = (verb, rest) => {
    try {
      expect(parse([verb, ...rest].join(' '))).toHaveProperty('verb');
    } catch (error) {
      expect(error).toBeInstanceOf(ValueError);
    }
  };
  fc.assert(fc.property(fc.constantFrom(...verbs), words, check), { numRuns: 3000 });
});
