/* Places in a spec, and the errors and warnings that point at them. */
#ifndef GEN_DIAGNOSTICS_H
#define GEN_DIAGNOSTICS_H

#include "text.h"

#include <stdio.h>
#include <stdnoreturn.h>

typedef struct source {
    const char *path;      /* as messages show it */
    const char *real_path; /* NULL for the prelude */
    const char *bytes;     /* terminated, without a byte-order mark */
    int length;
    int number;           /* in the order of reading */
    int_list line_starts; /* of all lines but the first */
} source;

/* Byte offsets. The caret is within the range. */
typedef struct span {
    const source *source;
    int start, caret, end;
} span;

/* Sets `line_starts`. */
void find_lines(arena *memory, source *file);
span span_through(span first, span last);
int line_number(span where);
const char *span_text(arena *memory, span where);
/* "img.rw:7" */
const char *span_place(arena *memory, span where);

typedef struct diagnostic {
    span where;
    bool is_error;
    const char *message;
    string_list notes;
} diagnostic;

typedef struct reporter {
    arena *memory;
    LIST(diagnostic) diagnostics;
    int errors;
    bool repeated;          /* the latest one was dropped, so its notes are too */
    jmp_buf *escape, *stop; /* from one declaration, and from the spec after too many errors */
    span working_on;
} reporter;

/* A place gets one error and one warning at most, however many dtypes meet the fault. */
PRINTF_LIKE(3) void report_error(reporter *report, span where, const char *pattern, ...);
PRINTF_LIKE(3) void report_warning(reporter *report, span where, const char *pattern, ...);
PRINTF_LIKE(2) void report_note(reporter *report, const char *pattern, ...);
/* Notes the candidate nearest to a misspelt name, if any is near. */
void suggest_name(reporter *report, const char *name, string_list candidates);

/* Calls step(context), and says whether it returned rather than gave up. */
bool attempt(reporter *report, void (*step)(void *context), void *context);
noreturn void give_up(reporter *report);
#define FAIL(report, ...) (report_error(report, __VA_ARGS__), give_up(report))

/* In the order of the files and their lines. */
void print_diagnostics(reporter *report, FILE *file);

#endif
