/**
 * Zero, for a field that will hold large or fractional numbers. One that starts as 0 is stored as a small integer, and
 * all the code that reads it is compiled again when it outgrows that. It is negative, which a summary must not show.
 */
export const DOUBLE_ZERO = -0;
