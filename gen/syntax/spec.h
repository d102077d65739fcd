/* A spec: the declarations of a root file and of what it imports. The prelude is one too. */
#ifndef GEN_SPEC_H
#define GEN_SPEC_H

#include "support/dictionary.h"
#include "tree.h"

typedef struct spec {
    const struct spec *prelude; /* the prelude's is itself */
    LIST(const source *) files; /* the root first */
    declaration_list declarations;
    const char *library;
    size_t bytes;
    dictionary by_name;   /* each value is a declaration_list */
    dictionary variables; /* the names of its type variables */
} spec;

void read_prelude(reporter *report, spec *out);
/* False, with errno set, if the root cannot be read. Other faults are reported. */
bool read_spec(reporter *report, const char *path, spec *out);

/* Of every kind, in the order of the spec. */
declaration_list declarations_named(const spec *whole, const char *wanted);

#endif
