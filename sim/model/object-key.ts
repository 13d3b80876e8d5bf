interface Named {
  readonly namespace?: string | undefined;
  readonly name?: string | undefined;
}

/** Tells an object from all others, for maps. A missing namespace and an empty one are the same. */
export function objectKey(kind: string, { namespace = '', name }: Named): string {
  return `${kind}/${namespace}/${name}`;
}

/** As messages name an object that has a namespace: `Job ml/train`. */
export function objectInWords(kind: string, { namespace, name }: Named): string {
  return `${kind} ${namespace}/${name}`;
}
