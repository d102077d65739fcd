#include "error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

static _Thread_local char last_error[1024];

const char *rw_last_error(void)
{
    return last_error;
}

const char *rw_status_name(rw_status status)
{
    static const char *const names[] = {
        "RW_OK",          "RW_ERR_SHAPE",  "RW_ERR_DTYPE",  "RW_ERR_RANK",     "RW_ERR_AXIS",
        "RW_ERR_OVERLAP", "RW_ERR_DEVICE", "RW_ERR_MEMORY", "RW_ERR_ARGUMENT",
    };
    return (unsigned)status <= RW_ERR_ARGUMENT ? names[status] : "an unknown status";
}

void rw_set_error(const char *who, const char *format, ...)
{
    int used = snprintf(last_error, sizeof last_error, "%.200s: ", who);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(last_error + used, sizeof last_error - (size_t)used, format, arguments);
    va_end(arguments);
}

void rw_extend_error(const char *more)
{
    size_t used = strlen(last_error);
    snprintf(last_error + used, sizeof last_error - used, "%s", more);
}

void rw_phrase_add(rw_phrase *phrase, const char *format, ...)
{
    size_t used = strlen(phrase->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase->text + used, sizeof phrase->text - used, format, arguments);
    va_end(arguments);
}

rw_phrase rw_shape_phrase(int rank, const int64_t *sizes)
{
    rw_phrase phrase = {"("};
    for (int axis = 0; axis < rank; axis++)
        rw_phrase_add(&phrase, "%s%" PRId64, axis ? ", " : "", sizes[axis]);
    rw_phrase_add(&phrase, ")");
    return phrase;
}
