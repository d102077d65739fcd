#include "trace.h"

#include "error.h"

#include <inttypes.h>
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
void rw_trace_selection(const rw_selection *selection, const char *sharers, int count)
{
    static const char *const kinds[] = {[RW_STEP_PICK] = "look-up", "nth", "smallest", "largest"};
    const rw_request *request = selection->request;
    fprintf(stderr, "rankwise: %s(%s) %s in %" PRId64 " lines of %" PRId64 ", %s %d\n",
            request->op->name, rw_dtype_name(request->tensors[0]->dtype), kinds[selection->kind],
            request->domain_size, selection->length, sharers, count);
}
