/* Values that are printed in another way, which has the same bits and suits x86 better. */
#ifndef GEN_CPU_PEEPHOLES_H
#define GEN_CPU_PEEPHOLES_H

#include "statements.h"

/* An instruction can take only its second operand from memory, where kept inputs wait if they
 * outnumber the registers. A difference that is only squared may be taken either way. */
bool should_swap(const printer *p, const block *code, const node *value);

/* Whether it is `x != 0`, of loaded integers that are narrower than the lanes. Those may be cheaper
 * to widen than their mask. */
bool tests_narrow_load(const printer *p, const node *value);

#endif
