#include "text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { INDENT = 4, LINE_WIDTH = 100 };

text new_text(arena *memory)
{
    return (text){.memory = memory, .bytes = NEW(memory, char), .capacity = 1};
}

static void put_list(text *out, const char *pattern, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t added = (size_t)vsnprintf(NULL, 0, pattern, again);
    va_end(again);
    if (out->length + added >= out->capacity) {
        out->capacity = 2 * out->length + added + 1;
        out->bytes = memcpy(arena_allocate(out->memory, out->capacity), out->bytes, out->length);
    }
    vsnprintf(out->bytes + out->length, added + 1, pattern, arguments);
    out->length += added;
}

void put(text *out, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    put_list(out, pattern, arguments);
    va_end(arguments);
}

void line(text *out, const char *pattern, ...)
{
    out->indent -= pattern[0] == '}';
    put(out, "%*s", INDENT * out->indent, "");
    va_list arguments;
    va_start(arguments, pattern);
    put_list(out, pattern, arguments);
    va_end(arguments);
    out->indent += out->length && out->bytes[out->length - 1] == '{';
    put(out, "\n");
}

void list_line(text *out, const char *opening, string_list items, const char *closing)
{
    size_t start = out->length;
    put(out, "%*s%s", INDENT * out->indent, "", opening);
    int margin = out->length - start <= LINE_WIDTH / 2 ? (int)(out->length - start)
                                                       : INDENT * (out->indent + 1);
    for (int i = 0; i < items.count; i++) {
        size_t width = out->length - start + strlen(", ") + strlen(items.items[i]);
        if (i > 0 && width + strlen(closing) > LINE_WIDTH) {
            start = out->length + strlen(",\n");
            put(out, ",\n%*s", margin, "");
        } else if (i > 0) {
            put(out, ", ");
        }
        put(out, "%s", items.items[i]);
    }
    put(out, "%s\n", closing);
}

char *format_list(arena *memory, const char *pattern, va_list arguments)
{
    text out = new_text(memory);
    put_list(&out, pattern, arguments);
    return out.bytes;
}

char *format(arena *memory, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    char *string = format_list(memory, pattern, arguments);
    va_end(arguments);
    return string;
}

char *join(arena *memory, string_list items, const char *separator, const char *last_separator)
{
    text out = new_text(memory);
    for (int i = 0; i < items.count; i++) {
        if (i > 0)
            put(&out, "%s", i == items.count - 1 ? last_separator : separator);
        put(&out, "%s", items.items[i]);
    }
    return out.bytes;
}

char *upper_case(arena *memory, const char *string)
{
    char *upper = format(memory, "%s", string);
    for (char *c = upper; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return upper;
}

bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool contains(string_list strings, const char *string)
{
    EACH(item, strings)
        if (same(*item, string))
            return true;
    return false;
}

const char *plural(int count)
{
    return count == 1 ? "" : "s";
}
