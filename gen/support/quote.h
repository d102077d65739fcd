/* Making users' text safe inside the languages that the generator writes. */
#ifndef GEN_QUOTE_H
#define GEN_QUOTE_H

#include "text.h"

#include <stdint.h>

/* Decodes one UTF-8 character and moves past it. A stray byte gives U+FFFD. */
uint32_t next_character(const char **at);

/* A C string literal, quotes included. */
const char *c_string(arena *memory, const char *string);
/* Adds a C comment that holds `string`, line for line. */
void put_comment(text *out, const char *string);

/* A path or a variable's value. Ninja has no escape for a line break, and none for a | but the
 * variable `pipe`, which build.ninja sets. */
const char *ninja_text(arena *memory, const char *string);
const char *shell_word(arena *memory, const char *string);

#endif
