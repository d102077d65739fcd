#include "describe.h"

#include "numbers.h"
#include "trace.h"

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

void rw_trace_tiling(const rw_tiling *tiling)
{
    const rw_request *request = tiling->request;
    rw_phrase axes = {""}, kernels = {""}, notes = {""};
    describe_axes(tiling, &axes);
    for (int s = 0; s < tiling->program->stage_count; s++) {
        const char *fold = tiling->form == RW_FORM_ALONG ? "along"
                           : tiling->pairs               ? "pairs"
                                                         : "across";
        const char *const kinds[] = {fold, "finish", "map", "scan"};
        rw_phrase_add(&kernels, " %s", kinds[tiling->program->stages[s].kind]);
    }
    if (tiling->short_rows)
        rw_phrase_add(&notes, ", short rows");
    if (tiling->windows)
        rw_phrase_add(&notes, ", in windows");
    if (tiling->pipeline)
        rw_phrase_add(&notes, ", in a pipeline");
    if (tiling->direct)
        rw_phrase_add(&notes, ", directly");
    if (tiling->spread.size > 1)
        rw_phrase_add(&notes, ", spreads %" PRId64, tiling->spread.size);
    if (tiling->copies > 1)
        rw_phrase_add(&notes, ", %" PRId64 " rows side by side", tiling->copies);
    if (tiling->strip)
        rw_phrase_add(&notes, ", strips of %" PRId64, tiling->strip);
    RW_EACH_BIT(t, tiling->packed)
        rw_phrase_add(&notes, ", packs %s", rw_tensor_name(request->op, (int)t));
    const char *const runs[] = {"", ", rows abreast", ", parts abreast", ", lines abreast"};
    rw_trace(request->op, request->variant, "plan (%s), %s kernels%s%s%s%s, threads %d", axes.text,
             rw_isa_name(tiling->isa), kernels.text, notes.text, runs[tiling->abreast],
             tiling->stream ? ", streams" : "", tiling->workers);
}

void rw_trace_shortcut(const rw_dense_map *map, rw_isa isa, int workers)
{
    rw_phrase axes = {""}, threads = {""};
    for (int loop = map->variant->programs->loops - 1; loop >= 0; loop--)
        if (loop == 0 || map->tile.sizes[loop] > 1)
            rw_phrase_add(&axes, "%" PRId64 "%s", map->tile.sizes[loop], loop ? ", " : "");
    if (workers > 1)
        rw_phrase_add(&threads, ", threads %d", workers);
    rw_trace(map->op, map->variant, "plan (%s), %s kernels map, shortcut%s", axes.text,
             rw_isa_name(isa), threads.text);
}
