#include "diagnostics.h"

#include "quote.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DIAGNOSTICS = 1000,
    MOST_SUGGESTIONS = 100,
    LONGEST_QUOTE = 1000 /* bytes on either side of the caret */
};

/* ---- Spans ---- */

span span_through(span first, span last)
{
    first.end = last.end;
    return first;
}

void find_lines(arena *memory, source *file)
{
    for (const char *at = file->bytes; at < file->bytes + file->length; at++)
        if (at[0] == '\n' || (at[0] == '\r' && at[1] != '\n'))
            APPEND(memory, file->line_starts, (int)(at + 1 - file->bytes));
}

int line_number(span where)
{
    const int_list starts = where.source->line_starts;
    int low = 0;
    for (int high = starts.count; low < high;) {
        const int middle = (low + high) / 2;
        if (starts.items[middle] <= where.caret)
            low = middle + 1;
        else
            high = middle;
    }
    return 1 + low;
}

const char *span_text(arena *memory, span where)
{
    return format(memory, "%.*s", where.end - where.start, where.source->bytes + where.start);
}

const char *span_place(arena *memory, span where)
{
    return format(memory, "%s:%d", where.source->path, line_number(where));
}

/* ---- Reporting ---- */

static void add(reporter *report, diagnostic fresh)
{
    report->repeated = !fresh.is_error && report->diagnostics.count >= MOST_DIAGNOSTICS;
    if (report->repeated)
        return;
    EACH(old, report->diagnostics)
        report->repeated |= old->where.source == fresh.where.source &&
                            old->where.caret == fresh.where.caret &&
                            old->is_error == fresh.is_error;
    if (report->repeated)
        return;
    APPEND(report->memory, report->diagnostics, fresh);
    report->errors += fresh.is_error;
    if (report->errors == MOST_DIAGNOSTICS && report->stop) {
        report_note(report, "that is %d errors, so the rest is not checked", report->errors);
        longjmp(*report->stop, 1);
    }
}

void report_error(reporter *report, span where, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    add(report, (diagnostic){where, true, format_list(report->memory, pattern, arguments), {0}});
    va_end(arguments);
}

void report_warning(reporter *report, span where, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    add(report, (diagnostic){where, false, format_list(report->memory, pattern, arguments), {0}});
    va_end(arguments);
}

void report_note(reporter *report, const char *pattern, ...)
{
    if (report->repeated)
        return;
    diagnostic *latest = &report->diagnostics.items[report->diagnostics.count - 1];
    va_list arguments;
    va_start(arguments, pattern);
    APPEND(report->memory, latest->notes, format_list(report->memory, pattern, arguments));
    va_end(arguments);
}

/* Whether `edits` insertions, deletions, substitutions or swaps turn a into b, case aside. */
static bool within_edits(const char *a, const char *b, int edits)
{
    for (; *a && tolower((unsigned char)*a) == tolower((unsigned char)*b); a++)
        b++;
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= (size_t)edits;
    return edits > 0 && (within_edits(a + 1, b + 1, edits - 1) ||
                         within_edits(a + 1, b, edits - 1) || within_edits(a, b + 1, edits - 1) ||
                         (a[0] == b[1] && a[1] == b[0] && within_edits(a + 2, b + 2, edits - 1)));
}

void suggest_name(reporter *report, const char *name, string_list candidates)
{
    if (report->repeated || report->errors > MOST_SUGGESTIONS)
        return;
    for (int edits = 0; edits <= 3 && edits <= ((int)strlen(name) + 2) / 3; edits++) {
        EACH(candidate, candidates) {
            if (within_edits(name, *candidate, edits)) {
                report_note(report, "did you mean %s?", *candidate);
                return;
            }
        }
    }
}

bool attempt(reporter *report, void (*step)(void *context), void *context)
{
    jmp_buf escape, *outer = report->escape;
    report->escape = &escape;
    if (setjmp(escape)) {
        report->escape = outer;
        return false;
    }
    step(context);
    report->escape = outer;
    return true;
}

void give_up(reporter *report)
{
    longjmp(*report->escape, 1);
}

/* ---- Printing ---- */

static void print_diagnostic(arena *memory, const diagnostic *item, FILE *file)
{
    const span where = item->where;
    const int number = line_number(where);
    const int start = number > 1 ? where.source->line_starts.items[number - 2] : 0;
    const int skipped =
        where.caret - start > LONGEST_QUOTE ? where.caret - start - LONGEST_QUOTE : 0;
    const char *bytes = where.source->bytes, *at = bytes + start + skipped;
    text quoted = new_text(memory), marks = new_text(memory);
    int column = 1 + skipped;
    while (at - bytes < where.source->length && at - bytes < where.caret + LONGEST_QUOTE &&
           *at != '\n' && *at != '\r') {
        int offset = (int)(at - bytes);
        uint32_t code = next_character(&at);
        bool control = code < ' ' && code != '\t';
        put(&quoted, "%.*s", (int)(at - bytes) - offset, control ? " " : bytes + offset);
        column += offset < where.caret;
        if (offset == where.caret)
            put(&marks, "^");
        else if (offset < where.end)
            put(&marks, code == '\t' ? "\t" : offset >= where.start ? "~" : " ");
    }
    fprintf(file, "%s:%d: %s: %s\n%s\n%s%s\n", span_place(memory, where), column,
            item->is_error ? "error" : "warning", item->message, quoted.bytes, marks.bytes,
            strchr(marks.bytes, '^') ? "" : "^");
    EACH(note, item->notes)
        fprintf(file, "note: %s\n", *note);
}

static int by_place(const void *first, const void *second)
{
    const diagnostic *a = first, *b = second;
    if (a->where.source != b->where.source)
        return a->where.source->number - b->where.source->number;
    return a->where.caret != b->where.caret ? a->where.caret - b->where.caret
                                            : a->is_error - b->is_error;
}

void print_diagnostics(reporter *report, FILE *file)
{
    if (report->diagnostics.count)
        qsort(report->diagnostics.items, (size_t)report->diagnostics.count, sizeof(diagnostic),
              by_place);
    EACH(item, report->diagnostics) {
        arena scratch = {0};
        print_diagnostic(&scratch, item, file);
        arena_release(&scratch);
    }
}
