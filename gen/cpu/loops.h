/* The loop forms of CPU kernels. rankwise/program.h in the runtime says what a tile holds. */
#ifndef GEN_CPU_LOOPS_H
#define GEN_CPU_LOOPS_H

#include "statements.h"

typedef enum form {
    FORM_MAP,         /* lanes along the inner axis, which is not reduced */
    FORM_MAP_ALONG,   /* lanes along a reduced axis, so reduced values are the same in all */
    FORM_SHORT_ROWS,  /* a map of rows that have few vectors */
    FORM_SHORT_SCANS, /* a scan of several lines, an element of each at a time */
    FORM_FINISH,      /* lanes across results, all of them dense */
    FORM_MERGE,       /* likewise, joining two states of each result */
    FORM_ALONG,       /* lanes along a reduced axis */
    FORM_ACROSS,      /* lanes across results, reduced rows streaming by */
    FORM_PAIRS,       /* likewise, but they share some loads, and the rest stays in registers */
    FORM_WINDOWS, /* lanes across results, with their whole lines and every stage in registers */
    FORM_PIPELINE /* lanes along a reduced axis, with every pass at once on lines of their own */
} form;

extern const char *const form_names[];

/* Prints the statements of a kernel, with `loops` nested loops where its form has loops. Gives the
 * ports that it uses, in order. */
int_list print_kernel(text *out, const program *whole, const stage *part, form shape, int loops,
                      naming names);

/* Whether a program is worth a kernel of that form, and can have one. Only instruction sets with
 * RW_SHORT_ROWS, RW_WINDOWS or RW_PIPELINES compile it. */
bool has_short_rows(const program *whole, int loops);
bool has_short_scans(const program *whole, int loops);
bool has_windows(const program *whole);
bool has_pipeline(const program *whole, int loops);

#endif
