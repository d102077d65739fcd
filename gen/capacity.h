/* The largest things that a spec may ask for. Those that the runtime shares come from its headers.
 */
#ifndef GEN_CAPACITY_H
#define GEN_CAPACITY_H

#include <rankwise/recipe.h>

enum {
    MAX_RANK = RW_MAX_RANK,
    MAX_TENSORS = RW_MAX_TENSORS,
    MAX_PARAMS = RW_MAX_PARAMS,
    MAX_PORTS = RW_MAX_PORTS,
    MAX_CORE_RANK = RW_MAX_CORE_RANK,
    MAX_CORES = RW_MAX_CORES,
    MAX_TEMPORARIES = RW_MAX_TEMPORARIES,
    MAX_VARIANTS = 4096,      /* of one op */
    MAX_RECIPES = 64,         /* of one variant */
    MAX_NODES = 20000,        /* of one variant, once helpers are inlined */
    MAX_FIELDS = 1000,        /* likewise, in all of its reductions */
    MAX_ITEMS = 256,          /* in a list of arguments, results, type variables, fields or sizes */
    MAX_NAME_LENGTH = 200,    /* of an op or a library, which name files */
    MAX_SPEC_BYTES = 4 << 20, /* with its imports */
    MAX_COMPILING_BYTES = 768 << 20
};

#endif
