/* Twins: programs that compute the same bits from the same bits, so that one kernel serves both.
 * Most are the signed and the unsigned variant of an op, or the same step of two recipes. */
#ifndef GEN_TWINS_H
#define GEN_TWINS_H

#include "program.h"
#include "support/text.h"

/* Writes a text that twins have in common, and no other program. */
void put_likeness(text *out, const program *whole);

#endif
