/* A spec: the declarations of a root file, of what it imports, and of the prelude. */
#ifndef GEN_SPEC_H
#define GEN_SPEC_H

#include "support/dictionary.h"
#include "tree.h"

typedef struct spec {
    LIST(const source *) files; /* the root first; without the prelude */
    declaration_list declarations;
    const char *library;
    size_t bytes;
    dictionary by_name;   /* each value is a declaration_list */
    dictionary variables; /* the names of the user's type variables */
} spec;

/* False, with errno set, if the root cannot be read. Other faults are reported. */
bool read_spec(reporter *report, const char *path, spec *out);

/* Of every kind, in the order of the spec. */
declaration_list declarations_named(const spec *whole, const char *wanted);

#endif
