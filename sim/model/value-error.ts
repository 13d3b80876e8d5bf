/** Text that is no quantity, duration or distribution. The message gives the remedy; the caller adds the place. */
export class ValueError extends Error {}
