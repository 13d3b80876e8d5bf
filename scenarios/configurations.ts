import { unsupportedFeatureGates } from '../sim/kueue/release.ts';
import { parseDuration } from '../sim/model/duration.ts';
import type { KueueConfiguration } from '../sim/model/kueue-configuration.ts';
import {
  DEFAULT_PLUGINS,
  EXTENSION_POINTS,
  type SchedulerConfiguration,
} from '../sim/model/scheduler-configuration.ts';
import { checkSchedulerConfiguration } from '../sim/scheduler/check-configuration.ts';
import type { SchedulerPlugin } from '../sim/scheduler/custom-plugin.ts';
import { type Decoder, whole } from './decoder.ts';
import { nearestName } from './nearest-name.ts';
import { type Document, textAt } from './read/document.ts';
import { kueueConfiguration, kueueConfigurationV1beta1, schedulerConfiguration } from './schemas/configurations.ts';

const DISPATCHERS = /^kueue\.x-k8s\.io\/multikueue-dispatcher-(?:all-at-once|incremental)$/;

export function decodeSchedulerConfiguration(
  decoder: Decoder,
  document: Document,
  plugins: readonly SchedulerPlugin[],
): SchedulerConfiguration | undefined {
  const configuration: SchedulerConfiguration | undefined = decoder.strictly(schedulerConfiguration, whole(document));
  if (!configuration) return undefined;
  const { findings } = decoder;
  const known: string[] = [...DEFAULT_PLUGINS, ...plugins.map(({ name }) => name)];
  for (const [index, profile] of (configuration.profiles ?? []).entries())
    for (const point of EXTENSION_POINTS) {
      const set = profile.plugins?.[point];
      if (!set?.enabled) continue;
      set.enabled = set.enabled.filter(({ name }, at) => {
        if (known.includes(name)) return true;
        const path = ['profiles', index, 'plugins', point, 'enabled', at, 'name'];
        const nearest = nearestName(name, known);
        if (!nearest || findings.ignores(name))
          findings.unsupported(document, path, name, { cure: 'load it with --plugin FILE' });
        else
          findings.error(document, {
            path,
            message: `there is no plugin "${name}"`,
            remedy: `did you mean "${nearest}"?`,
          });
        return false;
      });
    }
  for (const problem of checkSchedulerConfiguration(configuration, plugins)) findings.error(document, problem);
  return configuration;
}

export function decodeKueueConfiguration(decoder: Decoder, document: Document): KueueConfiguration | undefined {
  const isOld = textAt(document.value, 'apiVersion')?.endsWith('v1beta1');
  const configuration = decoder.strictly<KueueConfiguration>(
    isOld ? kueueConfigurationV1beta1 : kueueConfiguration,
    whole(document),
  );
  for (const gate of unsupportedFeatureGates(configuration?.featureGates ?? {}))
    decoder.findings.unsupported(document, ['featureGates', gate], gate);
  if (parseDuration(configuration?.waitForPodsReady?.timeout ?? 1) === 0)
    decoder.findings.error(document, {
      path: ['waitForPodsReady', 'timeout'],
      message: 'is 0',
      remedy: 'give a time above 0, such as 5m',
    });
  const dispatcher = configuration?.multiKueue?.dispatcherName;
  if (dispatcher && !DISPATCHERS.test(dispatcher))
    decoder.findings.unsupported(document, ['multiKueue', 'dispatcherName'], 'dispatcherName');
  return configuration;
}
