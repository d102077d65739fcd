/* The pieces of loops that every form of kernel is made of. */
#ifndef GEN_CPU_PIECES_H
#define GEN_CPU_PIECES_H

#include "loops.h"
#include "statements.h"

typedef struct kernel {
    printer printer;
    text *out;
    const stage *part;
    form shape;
    int loops;
    int_list loaded, stored; /* ports, the stage's own states aside */
    bool indexes;
    /* Rows start at lane i0. In a loop over rows, gcc would else keep each vector's offset from
     * their start in a register. */
    bool from_i0;
    const char *constant; /* the name that hold_constants was given, or NULL */
    const node *early;    /* the value that print_early_loop has computed, or NULL */
} kernel;

/* Notes what a block loads, stores and needs of the lanes. */
void survey(kernel *k, const block *code);
/* A line from a pattern; statements.h says what it may hold. */
void port_line(kernel *k, int port, const char *pattern);
void declare_port(kernel *k, int port, bool loaded, int first_loop, int loops);
void declare_tile(kernel *k, int loops, bool strided);
void open_loops(kernel *k, int outermost, int innermost);
void close_loops(kernel *k, int count);
void open_vectors(kernel *k, const char *first);
/* Whether another copy of a block would save more time than it costs the compiler. */
bool is_cheap(const block *code);
/* Both go on from lane i0. The second takes whatever is left, so the first is optional. */
void open_whole_vectors(kernel *k);
void open_partial_vectors(kernel *k);

/* A pattern for a port's address, in the loops outside the one over rows. */
const char *plane_start(const kernel *k);
/* Declares a pointer of that name to there, for each port that the kernel loads or stores. */
void point_at_plane(kernel *k, const char *name);
/* Both open loop 1, if the kernel has one. The second also finds each port's row. */
void open_row_loop(kernel *k);
void open_rows(kernel *k);
/* Keeps each CONSTANT port in a variable, which the compiler would load again after each store. */
void hold_constants(kernel *k, const char *name, const char *address);
typedef void fetch_printer(kernel *k, int port, const char *address, const char *bytes);
/* Priming takes a branch, so only main loops that may wait for memory have it. */
fetch_printer print_prefetch, print_priming;
/* For so many lanes of each tensor that the kernel loads. */
void print_for_inputs(kernel *k, fetch_printer *print, const char *lanes);
/* These are for vector v of a step whose vectors are `gap` lanes apart. With no gap, they are for
 * the one at lane i0 of the current rows. */
const char *store_address(const kernel *k, const char *gap);
access access_at(const kernel *k, const block *code, const char *gap, const char *state,
                 const char *live);
void print_at(kernel *k, const block *code, const char *gap, const char *state, const char *live);

/* chains.c */
/* Whether it has an inline polynomial, whose operations wait for each other. */
bool has_long_chain(const block *code);
/* Prints the body for VECTORS vectors, `gap` lanes apart. Their stores come last, so that the
 * compiler can interleave their chains. */
void print_overlapped(kernel *k, const char *gap, const char *state);
/* For pairs: computes the argument of the body's polynomial for all rows, if that would pay. */
void print_early_loop(kernel *k);

/* maps.c */
void print_map(kernel *k);
void print_short_rows(kernel *k);
/* Maps the lanes from i0 to `end`, in partial vectors. */
void print_ragged_end(kernel *k);

/* along.c */
void print_along(kernel *k);
void print_scan_along(kernel *k);

/* across.c */
void print_across(kernel *k);

/* products.c */
bool is_like_product(const kernel *k);
void print_product(kernel *k);

/* short_scans.c */
void print_short_scans(kernel *k);

/* windows.c */
void print_windows(kernel *k);

/* pipeline.c */
void print_pipeline(kernel *k);

#endif
