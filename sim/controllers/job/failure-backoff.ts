import { MINUTE, SECOND } from '../../model/duration.ts';
import { doubled } from '../pod-controller.ts';

/** How long a Job waits for its next pod after so many failed ones in a row. */
export function failureBackoff(failures: number): number {
  return doubled(10 * SECOND, failures - 1, 10 * MINUTE);
}
