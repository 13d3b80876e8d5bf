import { ValueError } from '../../sim/model/value-error.ts';

/** A step that cannot be understood. The message gives the remedy; the caller adds the place. */
export class KubectlError extends ValueError {}
