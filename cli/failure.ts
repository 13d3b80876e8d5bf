import { formatProblem, InputError } from '../scenarios/input-error.ts';
import { ValueError } from '../sim/model/value-error.ts';

const BAD_INPUT = 2;
const EXPECTED = /^(?:Input|Results)Error$/;
/** EX_SOFTWARE, so that a script cannot take a fault of ours for a failed assertion. */
const INTERNAL_ERROR = 70;

/** Prints why a command failed and sets the exit status. A stack trace is shown only under KUBECAST_DEBUG. */
export function reportFailure(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  // An error from a worker thread keeps its name but not its class.
  const isExpected =
    error instanceof Error && (error instanceof ValueError || EXPECTED.test(error.name) || 'syscall' in error);
  const lines = isExpected ? message.split('\n') : [internalError(message)];
  process.stderr.write(lines.map((line) => `error: ${formatProblem({ message: line })}\n`).join(''));
  if (process.env.KUBECAST_DEBUG) console.error(error);
  process.exitCode = isExpected ? BAD_INPUT : INTERNAL_ERROR;
}

function internalError(message: string): string {
  return `${message}; this is a fault in kubecast: please report it, with the output under KUBECAST_DEBUG=1`;
}

/** A reader that leaves early (`| head`) is no failure; a full disk is. */
export function endOnOutputErrors(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') reportFailure(new InputError(`cannot write the output (${error.message})`));
    process.exit();
  });
  // Warnings that nobody can read must not cost the result.
  process.stderr.on('error', () => {});
}
