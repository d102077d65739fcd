#include "trace.h"

#include "error.h"

#include <stdarg.h>

void rw_trace(const rw_op *op, const rw_variant *variant, const char *format, ...)
{
    rw_phrase dtypes = {""}, rest;
    for (int t = 0; t < op->input_count + op->result_count; t++) {
        const char *separator = t == op->input_count ? " -> " : t ? ", " : "";
        rw_phrase_add(&dtypes, "%s%s", separator, rw_dtype_name(variant->dtypes[t]));
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(rest.text, sizeof rest.text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "rankwise: %s(%s) %s\n", op->name, dtypes.text, rest.text);
}
