/* The generator's front end: it reads a spec, then resolves, checks and lowers it. */
#ifndef GEN_COMPILE_H
#define GEN_COMPILE_H

#include "library.h"

/* No spec changes it, so many can share it. */
const spec *compile_prelude(reporter *report);

/* NULL, with errno set, if the root cannot be read. Use the library only if no error is reported.
 * The arena may grow by `budget` bytes. Every step's work goes with what it allocates, so that
 * bounds the time too. */
const library *compile_spec(reporter *report, const spec *prelude, const char *path, size_t budget);

#endif
