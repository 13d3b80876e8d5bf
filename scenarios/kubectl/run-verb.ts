import { type CommandLine, parsePair } from './command-line.ts';
import type { Verb } from './context.ts';
import { KubectlError } from './kubectl-error.ts';
import { PATCH_TYPES, parsePatch } from './patches.ts';
import { namespaceOf } from './targets.ts';

function containerOf(name: string, words: string[], line: CommandLine): object {
  const port = line.count('port');
  return {
    name,
    image: line.required('image'),
    resources: { requests: line.pairs('requests'), limits: line.pairs('limits') },
    ...(words.length > 0 && { [line.isOn('command') ? 'command' : 'args']: words }),
    ...(port && { ports: [{ containerPort: port, hostPort: line.count('hostport') ?? 0 }] }),
  };
}

export const run: Verb = {
  flags: [
    ...['i,stdin', 't,tty', 'q,quiet', 'attach', 'privileged', 'env=', 'image-pull-policy=', 'pod-running-timeout='],
    ...['port=', 'hostport=', 'override-type=', 'overrides=', 'annotations=', 'l,labels=', 'command', 'restart='],
    ...['limits=', 'requests=', 'image='],
  ],
  parse(line, context) {
    const [name, ...words] = line.positionals;
    if (!name) throw new KubectlError('it names no pod: write run NAME --image=IMAGE');
    const pod = {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: {
        name,
        namespace: namespaceOf(line, context),
        labels: line.text('labels') ? line.pairs('labels') : { run: name },
        annotations: Object.fromEntries(line.all('annotations').map(parsePair)),
      },
      spec: {
        restartPolicy: line.choice('restart', ['Always', 'OnFailure', 'Never']),
        containers: [containerOf(name, [...words, ...line.rest], line)],
      },
    };
    const overrides = line.text('overrides');
    const type = line.choice('override-type', ['merge', ...PATCH_TYPES]);
    return { verb: 'create', manifests: [context.decode(overrides ? parsePatch(overrides, type).change(pod) : pod)] };
  },
};
