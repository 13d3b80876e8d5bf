import { formatSeconds } from '../reports/text.ts';

interface Activity {
  /** Aborted by Ctrl-C or SIGTERM. */
  signal: AbortSignal;
  /** `share` is from 0 to 1, or undefined if it is not known. */
  show(share: number | undefined, detail: string): void;
}

const QUIET_MILLISECONDS = 400;
const SIGNAL_STATUS = { SIGINT: 130, SIGTERM: 143 };

/**
 * Does long work under a progress bar, on standard error if that is a terminal.
 * If a signal stops the work, it sets the exit status and returns undefined.
 */
export async function withProgress<Result>(work: (activity: Activity) => Promise<Result>): Promise<Result | undefined> {
  const controller = new AbortController();
  const stop = (signal: keyof typeof SIGNAL_STATUS) => {
    process.exitCode = SIGNAL_STATUS[signal];
    controller.abort();
  };
  const bar = process.stderr.isTTY ? await progressBar() : undefined;
  process.once('SIGINT', stop).once('SIGTERM', stop);
  try {
    return await work({ signal: controller.signal, show: (share, detail) => bar?.show(share, detail) });
  } catch (error) {
    if (controller.signal.aborted) return undefined;
    throw error;
  } finally {
    bar?.stop();
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
}

async function progressBar() {
  const { SingleBar } = (await import('cli-progress')).default;
  const bar = new SingleBar({
    format: '{bar} {text}',
    barsize: 24,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    clearOnComplete: true,
    linewrap: true,
  });
  const startedAt = performance.now();
  return {
    show(share: number | undefined, detail: string) {
      const elapsed = performance.now() - startedAt;
      if (elapsed < QUIET_MILLISECONDS) return;
      const left =
        share && share < 1 ? `, ${formatSeconds(Math.ceil((elapsed * (1 - share)) / share / 1000))} left` : '';
      const text = `${share === undefined ? '' : `${Math.floor(100 * share)}% `}${detail}${left}`;
      if (bar.isActive) bar.update(share ?? 0, { text });
      else bar.start(1, share ?? 0, { text });
    },
    stop: () => bar.stop(),
  };
}
