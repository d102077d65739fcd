/* Turning a lowered library into the files of its directory. */
#ifndef GEN_GENERATE_H
#define GEN_GENERATE_H

#include "library.h"

/* Gives what went wrong, or NULL. Unless `standalone`, it writes no build.ninja, and the paths in
 * kernels.ninja start from the current directory. `command` is the generator's argv[0]. */
const char *generate(arena *memory, const library *whole, const char *directory, bool standalone,
                     const char *command);

#endif
