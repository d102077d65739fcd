/* A spec: the declarations of a root file, of what it imports, and of the prelude. */
#ifndef GEN_SPEC_H
#define GEN_SPEC_H

#include "tree.h"

typedef struct spec {
    LIST(const source *) files; /* the root first; without the prelude */
    declaration_list declarations;
    const char *library;
} spec;

/* False, with errno set, if the root cannot be read. Other faults are reported. */
bool read_spec(reporter *report, const char *path, spec *out);

/* The rank limit and the unrolling of an op, with nothing left unsaid. */
limits limits_of(const spec *whole, const declaration *op);

#endif
