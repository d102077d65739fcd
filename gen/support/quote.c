#include "quote.h"

#include <ctype.h>
#include <string.h>

#define REPLACEMENT 0xFFFD
#define REPLACEMENT_TEXT "\xEF\xBF\xBD"

uint32_t next_character(const char **at)
{
    static const uint32_t lowest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*at)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    int following = (bytes[0] >= 0xC0) + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t code = bytes[0] & (0x7FU >> following);
    for (int i = 1; i <= following; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return REPLACEMENT;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    if (!following || code < lowest[following] || code > 0x10FFFF || code >> 11 == 0xD800 >> 11)
        return REPLACEMENT;
    *at += following;
    return code;
}

const char *c_string(arena *memory, const char *string)
{
    text out = new_text(memory);
    put(&out, "\"");
    while (*string) {
        const char *start = string;
        uint32_t code = next_character(&string);
        if (code == REPLACEMENT)
            put(&out, "\\357\\277\\275");
        else if (code == '\n')
            put(&out, "\\n");
        else if (code == '"' || code == '\\' || code == '?') /* ? could start a trigraph */
            put(&out, "\\%c", (char)code);
        else
            for (; start < string; start++)
                put(&out, code >= ' ' && code <= '~' ? "%c" : "\\%03o", (unsigned char)*start);
    }
    put(&out, "\"");
    return out.bytes;
}

/* Controls, and the characters that reorder text, which compilers warn of. */
static bool is_unprintable(uint32_t code)
{
    return (code < ' ' && code != '\t') || code == 0x7F || code == REPLACEMENT ||
           (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

void put_comment(text *out, const char *string)
{
    put(out, "/* ");
    while (*string) {
        const char *start = string;
        uint32_t code = next_character(&string);
        if (code == '\n')
            put(out, *string == '\n' ? "\n *" : "\n * ");
        else if (is_unprintable(code))
            put(out, REPLACEMENT_TEXT);
        else
            put(out, "%.*s", (int)(string - start), start);
        /* Break up a comment's delimiters, and trigraphs. */
        if (!strncmp(start, "*/", 2) || !strncmp(start, "/*", 2) || !strncmp(start, "??", 2))
            put(out, " ");
        /* A backslash that ends a line would splice it to the next. */
        if (code == '\\' && string[strspn(string, " \t")] == '\n')
            put(out, ".");
    }
    put(out, " */\n");
}

const char *ninja_text(arena *memory, const char *string)
{
    text out = new_text(memory);
    for (; *string; string++)
        if (*string == '|')
            put(&out, "${pipe}");
        else
            put(&out, strchr("$ :", *string) ? "$%c" : "%c", *string);
    return out.bytes;
}

const char *shell_word(arena *memory, const char *string)
{
    bool plain = *string;
    for (const char *c = string; *c; c++)
        plain &= isalnum((unsigned char)*c) || strchr("_-./", *c);
    if (plain)
        return string;
    text out = new_text(memory);
    put(&out, "'");
    for (; *string; string++)
        if (*string == '\'')
            put(&out, "'\\''");
        else
            put(&out, "%c", *string);
    put(&out, "'");
    return out.bytes;
}
