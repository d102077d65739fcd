/* Building strings. */
#ifndef GEN_TEXT_H
#define GEN_TEXT_H

#include "arena.h"

#include <stdarg.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, (position), (position) + 1)))

typedef struct text {
    arena *memory;
    char *bytes; /* always terminated */
    size_t length, capacity;
    int indent;
} text;

typedef LIST(const char *) string_list;

text new_text(arena *memory);
PRINTF_LIKE(2) void put(text *out, const char *pattern, ...);

/* Adds an indented line. One that ends with { indents the next ones, until one starts with }. */
PRINTF_LIKE(2) void line(text *out, const char *pattern, ...);

/* Adds a line of `opening`, the items between commas, and `closing`, wrapped if it is long. */
void list_line(text *out, const char *opening, string_list items, const char *closing);

PRINTF_LIKE(2) char *format(arena *memory, const char *pattern, ...);
char *format_list(arena *memory, const char *pattern, va_list arguments);

/* "a, b or c", given ", " and " or ". */
char *join(arena *memory, string_list items, const char *separator, const char *last_separator);
char *upper_case(arena *memory, const char *string);

bool same(const char *a, const char *b);
bool contains(string_list strings, const char *string);

/* "s" unless the count is 1. */
const char *plural(int count);

#endif
