import type { Cluster } from '../../cluster/cluster.ts';
import type { Node } from '../../model/node.ts';
import type { PodSpec } from '../../model/pod.ts';
import { type DynamicPlugin, MAX_SCORE, type NodeScorer, type PluginContext, type Sample } from '../plugin.ts';

const MEBIBYTE = 1024 * 1024;
const LEAST_BYTES = 23 * MEBIBYTE;
const MOST_BYTES_PER_CONTAINER = 1000 * MEBIBYTE;

interface Image {
  /** As the first node to hold it reported. */
  readonly size: number;
  readonly nodes: Set<number>;
}

/** Prefers nodes whose `status.images` list the pod's. Running a pod adds no image to its node. */
export class ImageLocality implements DynamicPlugin {
  readonly #cluster: Cluster;
  readonly #images = new Map<string, Image>();

  constructor({ cluster }: PluginContext) {
    this.#cluster = cluster;
    const { manifest } = cluster.nodes;
    cluster.watch({
      nodeAdded: (node) => this.#add(node, manifest[node]),
      nodeUpdated: (node, previous) => {
        if (previous.status?.images === manifest[node].status?.images) return;
        this.#remove(node, previous);
        this.#add(node, manifest[node]);
      },
      nodeRemoved: (node) => this.#remove(node, manifest[node]),
    });
  }

  concerns(spec: PodSpec): boolean {
    return this.#images.size > 0 && imageNames(spec).some((name) => this.#images.has(name));
  }

  scorerFor(pod: number): NodeScorer | undefined {
    if (this.#images.size === 0) return undefined;
    const names = imageNames(this.#cluster.pods.shape[pod].admitted.spec);
    const images = names.flatMap((name) => this.#images.get(name) ?? []);
    const nodeCount = this.#cluster.nodes.count;
    return {
      plugin: 'ImageLocality',
      isConstant: () => images.every(({ nodes }) => nodes.size === nodeCount),
      addScores: (sample, weight) => addScores(sample, weight, images, names.length, nodeCount),
    };
  }

  #add(node: number, manifest: Node): void {
    for (const { names = [], sizeBytes = 0 } of manifest.status?.images ?? [])
      for (const name of names) {
        const image = this.#images.get(name) ?? { size: sizeBytes, nodes: new Set() };
        this.#images.set(name, image);
        image.nodes.add(node);
      }
  }

  #remove(node: number, manifest: Node): void {
    for (const name of manifest.status?.images?.flatMap(({ names = [] }) => names) ?? []) {
      const image = this.#images.get(name);
      image?.nodes.delete(node);
      if (image?.nodes.size === 0) this.#images.delete(name);
    }
  }
}

function imageNames({ initContainers = [], containers }: PodSpec): string[] {
  return [...initContainers, ...containers].map(({ image = '' }) =>
    image.lastIndexOf(':') > image.lastIndexOf('/') ? image : `${image}:latest`,
  );
}

/** The bytes present, each image's scaled by the share of nodes that hold it, from 23Mi to 1000Mi per container. */
function addScores(sample: Sample, weight: number, images: Image[], containers: number, nodeCount: number): void {
  const most = MOST_BYTES_PER_CONTAINER * containers;
  for (let index = 0; index < sample.size; index++) {
    let bytes = 0;
    for (const { size, nodes } of images)
      if (nodes.has(sample.nodes[index])) bytes += Math.trunc(size * (nodes.size / nodeCount));
    const excess = Math.min(Math.max(bytes, LEAST_BYTES), most) - LEAST_BYTES;
    sample.totals[index] += weight * Math.floor((MAX_SCORE * excess) / (most - LEAST_BYTES));
  }
}
