/* RANKWISE_TRACE. */
#include "dtype.h"
#include "tiling.h"

#include <inttypes.h>

static void describe_axes(const rw_tiling *tiling, rw_phrase *axes)
{
    for (int c = tiling->rank - 1; c >= 0; c--) {
        const rw_cut *cut = &tiling->cuts[c];
        if (cut->axis->size == 1 && tiling->request->domain_size != 1)
            continue;
        const char *separator = !axes->text[0] ? "" : c + 1 < tiling->lane_cuts ? " x " : ", ";
        rw_phrase_add(axes, "%s%s%" PRId64, separator, cut->axis->reduced ? "reduce " : "",
                      cut->axis->size);
        if (cut->pieces > 1)
            rw_phrase_add(axes, " by %" PRId64, cut->extent);
    }
}

void rw_trace_tiling(const rw_tiling *tiling, rw_isa isa)
{
    const rw_request *request = tiling->request;
    rw_phrase dtypes = {""}, axes = {""}, kernels = {""}, notes = {""};
    for (int t = 0; t < request->tensor_count; t++)
        rw_phrase_add(&dtypes, "%s%s",
                      t == request->op->input_count ? " -> "
                      : t                           ? ", "
                                                    : "",
                      rw_dtype_table[request->variant->dtypes[t]].name);
    describe_axes(tiling, &axes);
    for (int s = 0; s < tiling->program->stage_count; s++) {
        rw_stage_kind kind = tiling->program->stages[s].kind;
        const char *fold = tiling->form == RW_FORM_ALONG ? "along" : "across";
        rw_phrase_add(&kernels, " %s",
                      kind == RW_STAGE_FOLD  ? fold
                      : kind == RW_STAGE_MAP ? "map"
                                             : "finish");
    }
    RW_EACH_BIT(t, tiling->packed)
        rw_phrase_add(&notes, ", packs %s", rw_tensor_name(request->op, (int)t));
    fprintf(stderr, "rankwise: %s(%s) plan (%s), %s kernels%s%s%s, threads %d\n", request->op->name,
            dtypes.text, axes.text, rw_isa_name(isa), kernels.text, notes.text,
            tiling->stream ? ", streams" : "", tiling->workers);
}
