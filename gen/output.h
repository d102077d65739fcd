/* The output directory: what goes in it, and updating it without losing anything. */
#ifndef GEN_OUTPUT_H
#define GEN_OUTPUT_H

#include "support/dictionary.h"
#include "support/text.h"

typedef struct output_file {
    const char *name; /* within the directory */
    text *content;
} output_file;

typedef struct output {
    arena *memory;
    const char *directory;
    LIST(output_file) files;
    dictionary wanted; /* their names */
    arena scratch;     /* for writing the newest */
} output;

/* Starts a file, with the banner that marks it as the generator's own, and ends the one before. */
text *add_file(output *out, const char *name);

/* Rewrites the files that changed, in the order added, and deletes generated files that are no
 * longer wanted. Nothing is replaced until all are written, and a file without the banner never
 * is. Gives what went wrong, or NULL. */
const char *commit_output(output *out);

#endif
