#include "compile.h"

#include "check/check.h"
#include "check/resolve.h"
#include "lower/lower.h"

const spec *compile_prelude(reporter *report)
{
    spec *prelude = NEW(report->memory, spec);
    read_prelude(report, prelude);
    resolve_spec(report, prelude);
    return prelude;
}

static bool run_steps(reporter *report, const spec *prelude, const char *path, library *made)
{
    spec *source = NEW(report->memory, spec);
    source->prelude = prelude;
    if (!read_spec(report, path, source))
        return false;
    resolve_spec(report, source);
    *made = check_spec(report, source);
    if (!report->errors)
        lower_library(report, made);
    return true;
}

const library *compile_spec(reporter *report, const spec *prelude, const char *path, size_t budget)
{
    arena *memory = report->memory;
    library *volatile made = NEW(memory, library);
    jmp_buf stop;
    memory->limit = memory->used + budget;
    memory->past_limit = report->stop = &stop;
    if (setjmp(stop) == 0)
        made = run_steps(report, prelude, path, made) ? made : NULL;
    const bool exhausted = !memory->past_limit;
    memory->past_limit = report->stop = report->escape = NULL;
    if (exhausted) {
        report_error(report, report->working_on,
                     "the spec is too large: by here, it takes %zu MiB to compile", budget >> 20);
        report_note(report, "use fewer dtypes or unrolled sizes, or make several libraries of it");
    }
    return made;
}
