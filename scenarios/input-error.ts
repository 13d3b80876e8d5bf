/** One mistake in the input: where it is, what is wrong and what to do about it. */
export interface Problem {
  /** A file's path, or the flag that gave the value. */
  file?: string;
  line?: number;
  /** The object at fault, as `Kind/name`. */
  object?: string;
  field?: string;
  message: string;
  remedy?: string;
}

export const UNRENDERED = {
  message: 'this is an unrendered template ({{ ... }})',
  remedy: 'render it first, as in: helm template CHART | kubecast run -',
};

/** Bad input or usage. The command line prints its message, one problem a line, and exits 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly problems: Problem[];

  constructor(problems: string | Problem | Problem[]) {
    const list = typeof problems === 'string' ? [{ message: problems }] : [problems].flat();
    super(list.map(formatProblem).join('\n'));
    this.problems = list;
  }
}

/** `file:line: Kind/name: field: message; remedy`, always on one line. */
export function formatProblem({ file, line, object, field, message, remedy }: Problem): string {
  const place = file !== undefined && line !== undefined ? `${file}:${line}` : file;
  const text = [place, object, field, remedy ? `${message}; ${remedy}` : message].filter(Boolean).join(': ');
  return text.replace(/\p{Cc}+/gu, ' ');
}
