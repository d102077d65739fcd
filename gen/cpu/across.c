/* Folds and scans whose lanes run across results. */
#include "folds.h"

void resume_states(kernel *k, const char *address, const char *state, const char *live)
{
    line(k->out, "if (tile->resume) {");
    EACH_STATE(port, k)
        line(k->out, "%s = %s;", fill_in(&k->printer, state, port),
             load_call(&k->printer, port, address, live));
    line(k->out, "} else {");
    start_states(k, state);
    close_loops(k, 1);
}

static void fold_rows_of_rest(kernel *k)
{
    open_rows(k);
    print_for_inputs(k, print_prefetch, "LANES");
    print_step(k, NULL, "0", "live");
    close_loops(k, 1);
}

/* A partial store may take longer than the rest of a step, so rows avoid it where they can. */
static void scan_rows_of_rest(kernel *k)
{
    load_prefixes(k, "0", "i0", "live");
    line(k->out,
         "const int64_t whole_rows = live == LANES ? size1 : i0 ? 0 : rw_count_spilling_rows(tile, "
         "%s, LANES);",
         k->loops >= 3 ? "i2" : "INT64_MAX");
    open_rows(k);
    line(k->out, "if (i1 < whole_rows) {");
    print_step(k, NULL, "0", NULL);
    line(k->out, "} else {");
    print_step(k, NULL, "0", "live");
    close_loops(k, 2);
}

static void print_rest(kernel *k)
{
    open_partial_vectors(k);
    resume_states(k, "saved_@ + i0", "state_@[0]", "live");
    (k->part->kind == STAGE_SCAN ? scan_rows_of_rest : fold_rows_of_rest)(k);
    save_states(k, "saved_@ + i0", "state_@[0]", "live");
    close_loops(k, 1);
}

/* A scan's step streams its results if it can, and otherwise prefetches later ones. */
static void prepare_results(kernel *k)
{
    const int result = k->stored.items[0];
    port_line(k, result,
              "const bool stream = RW_SELDOM(tile->stream) && VECTORS * LANES * sizeof($) >= "
              "RW_CACHE_LINE && rw_is_aligned(row_@, RW_CACHE_LINE);");
    line(k->out, "if (!stream && !totals_only) {");
    print_prefetch(k, result, store_address(k, NULL), "VECTORS * LANES * sizeof($)");
    close_loops(k, 1);
}

void print_steps_across(kernel *k)
{
    line(k->out, "int64_t i0 = 0;");
    line(k->out, "for (; i0 <= size0 - VECTORS * LANES; i0 += VECTORS * LANES) {");
    k->from_i0 = true;
    if (k->shape == FORM_PAIRS)
        print_early_loop(k);
    open_vectors(k, "0");
    resume_states(k, "saved_@ + i0 + v * LANES", "state_@[v]", NULL);
    load_prefixes(k, "v", "i0 + v * LANES", NULL);
    close_loops(k, 1);
    if (k->part->hoped)
        start_hoping(k);
    open_rows(k);
    if (k->part->kind == STAGE_SCAN)
        prepare_results(k);
    print_whole_step(k, "LANES");
    close_loops(k, 1);
    if (k->part->hoped) {
        open_if_hope_failed(k);
        line(k->out, "break; /* the next loop's steps are exact */");
        close_loops(k, 1);
    }
    open_vectors(k, "0");
    save_states(k, "saved_@ + i0 + v * LANES", "state_@[v]", NULL);
    close_loops(k, 2);
    k->from_i0 = false;
}

void print_across(kernel *k)
{
    declare_fold(k);
    open_results(k);
    print_steps_across(k);
    print_rest(k);
    close_loops(k, k->loops - 2);
}
