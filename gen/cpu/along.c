/* Folds and scans whose lanes run along a reduced axis. */
#include "folds.h"

void save_merged_lanes(kernel *k, const char *stepped)
{
    line(k->out, "if (%s) {", stepped);
    open_vectors(k, "1");
    print_merge(k, "state_@[0]", "state_@[v]");
    close_loops(k, 2);
    line(k->out, "RW_UNROLL");
    line(k->out, "for (int half = LANES / 2; half > 0; half /= 2) {");
    state_lines(k, "state_@[1] = rw_shift_%(state_@[0], half);");
    print_merge(k, "state_@[0]", "state_@[1]");
    close_loops(k, 1);
    save_states(k, "saved_@", "state_@[0]", "1");
}

/* Takes what a row has from lane `first` on, ends the loop over rows, and saves one state. */
static void end_line(kernel *k, const char *first)
{
    line(k->out, "int64_t i0 = %s;", first);
    if (is_cheap(&k->part->body)) {
        open_whole_vectors(k);
        print_for_inputs(k, print_prefetch, "LANES");
        print_step(k, NULL, "0", NULL);
        close_loops(k, 1);
    }
    open_partial_vectors(k);
    print_for_inputs(k, print_prefetch, "LANES");
    print_step(k, NULL, "0", "live");
    close_loops(k, 2);
    save_merged_lanes(k, "runs.start < runs.stop");
}

static void copy_states(kernel *k, const char *pattern)
{
    open_vectors(k, "0");
    state_lines(k, pattern);
    close_loops(k, 1);
}

static bool waits_for_memory(const kernel *k)
{
    enum { MOST_COST = 6 };
    if (k->loops < 3 || k->loaded.count != 1 || k->stored.count || k->indexes ||
        k->part->state_count != 1 || cost_of(&k->part->body) > MOST_COST)
        return false;
    const port *input = &k->printer.whole->ports.items[k->loaded.items[0]];
    return input->contiguous && 2 * dtypes[input->type].size >= k->printer.width;
}

static void open_vectors_of_runs(kernel *k)
{
    open_each_run(k);
    open_vectors(k, "0");
}

/* The hardware prefetches several runs of memory faster than one. Each line keeps its own vectors
 * of states, so no bit changes. */
static void print_lines_abreast(kernel *k)
{
    line(k->out, "const int64_t apart = rw_count_lines_apart(tile);");
    line(k->out, "for (int64_t first = 0; RW_MANY_RUNS && first < apart; first++) {");
    state_lines(k, "rw_% abreast_@[RW_RUNS][VECTORS], head_@[RW_RUNS][VECTORS];");
    open_vectors_of_runs(k);
    start_states(k, "abreast_@[run][v]");
    close_loops(k, 2);
    line(k->out, "for (int64_t i0 = 0; i0 < runs.stop; i0 += VECTORS * LANES) {");
    open_vectors_of_runs(k);
    line(k->out, "const int64_t i2 = first + run * apart;");
    point_at_plane(k, "row");
    print_at(k, &k->part->body, "LANES", "abreast_@[run][v]", NULL);
    close_loops(k, 3);
    /* Indexed by a variable, the states would be in memory all along. */
    open_vectors_of_runs(k);
    state_lines(k, "head_@[run][v] = abreast_@[run][v];");
    close_loops(k, 2);

    line(k->out, "for (int run = 0; run < RW_RUNS; run++) {");
    line(k->out, "const int64_t i2 = first + run * apart;");
    declare_states(k);
    copy_states(k, "state_@[v] = head_@[run][v];");
    open_rows(k);
    end_line(k, "runs.tail");
    close_loops(k, 2);
}

/* One lane with the verdict decides the result. Testing only the first vector costs next to
 * nothing, and finds any verdict that is common. */
static void stop_at_verdict(kernel *k)
{
    const verdict decisive = find_verdict(k->printer.whole, k->part);
    if (decisive == NO_VERDICT)
        return;
    state_lines(k, decisive == VERDICT_TRUE ? "if (RW_SELDOM(!rw_all_%(rw_not_%(state_@[0])))) {"
                                            : "if (RW_SELDOM(!rw_all_%(state_@[0]))) {");
    line(k->out, "break;");
    close_loops(k, 1);
}

static void print_whole_steps(kernel *k)
{
    line(k->out, "for (int64_t i0 = runs.start; i0 < runs.stop; i0 += runs.pace) {");
    print_whole_step(k, "runs.gap");
    stop_at_verdict(k);
    close_loops(k, 1);
}

/* If the hope fails, they are undone, and the whole row is left to the exact steps of its tail. */
static void print_hopeful_steps(kernel *k)
{
    state_lines(k, "rw_% before_@[VECTORS];");
    copy_states(k, "before_@[v] = state_@[v];");
    start_hoping(k);
    print_whole_steps(k);
    line(k->out, "int64_t done = runs.tail;");
    open_if_hope_failed(k);
    copy_states(k, "state_@[v] = before_@[v];");
    line(k->out, "done = 0;");
    close_loops(k, 1);
}

/* Only the element that the search finds takes the fold's step, so no lanes are merged. */
static void print_search(kernel *k, search sought)
{
    printer *p = &k->printer;
    const int port = sought.elements->slot;
    const char *type = dtypes[p->whole->ports.items[port].type].name;
    line(k->out, "if (size0 >= RW_SEARCHED_ROW && size0 >= RW_SEARCH_STEP_%s) {", type);
    open_results(k);
    line(k->out, "{");
    start_states(k, "state_@[0]");
    close_loops(k, 1);
    open_rows(k);
    port_line(k, port,
              format(k->out->memory, "const int64_t i0 = rw_find_%s_%s(row_@, size0, ports + %d);",
                     sought.greatest ? "greatest" : "least", type, place_of(p, port)));
    access where = access_at(k, &k->part->body, NULL, "state_@[0]", NULL);
    where.splats = true;
    print_block(p, &k->part->body, where, false);
    close_loops(k, 1);
    save_states(k, "saved_@", "state_@[0]", "1");
    close_loops(k, k->loops - 2);
    line(k->out, "return;");
    close_loops(k, 1);
}

void print_along(kernel *k)
{
    declare_fold(k);
    const search sought = find_search(k->printer.whole, k->part);
    if (sought.elements)
        print_search(k, sought);
    /* With more to load, a gap that is no constant takes too many registers. */
    line(k->out, "const rw_runs runs = rw_find_runs(tile, %s, LANES, VECTORS);",
         k->loaded.count == 1 && !k->part->hoped
             ? "RW_MANY_RUNS && tile->abreast == RW_PARTS_ABREAST"
             : "false");
    if (waits_for_memory(k)) {
        open_loops(k, k->loops - 1, 3);
        print_lines_abreast(k);
        line(k->out, "for (int64_t i2 = RW_RUNS * apart; i2 < size2; i2++) {");
        declare_states(k);
    } else {
        open_results(k);
    }
    open_vectors(k, "0");
    start_states(k, "state_@[v]");
    close_loops(k, 1);
    open_rows(k);
    (k->part->hoped ? print_hopeful_steps : print_whole_steps)(k);
    end_line(k, k->part->hoped ? "done" : "runs.tail");
    close_loops(k, k->loops - 2);
}

/* Spreading a lane takes longer than an add. So such a merge is done again, for the same bits,
 * and the next vector waits only for it. */
static void carry_last_lane(kernel *k, const char *live)
{
    enum { ONE_INSTRUCTION = 2 }; /* a merge's cost counts its store too */
    arena *memory = k->out->memory;
    if (cost_of(&k->part->merge) > ONE_INSTRUCTION) {
        state_lines(k, format(memory, "state_@[0] = rw_spread_%%(scanned_@, %s - 1);", live));
        return;
    }
    state_lines(k, format(memory, "state_@[1] = rw_spread_%%(state_@[1], %s - 1);", live));
    line(k->out, "{");
    print_merge(k, "state_@[0]", "state_@[1]");
    close_loops(k, 1);
}

/* state[0] comes and goes as the state so far, in every lane. */
static void scan_vector(kernel *k, const char *live)
{
    line(k->out, "{");
    start_states(k, "state_@[1]");
    line(k->out, "} {");
    print_at(k, &k->part->body, NULL, "state_@[1]", live);
    close_loops(k, 1);
    line(k->out, "RW_UNROLL");
    line(k->out, "for (int reach = 1; reach < LANES; reach *= 2) {");
    state_lines(k, "rw_% earlier_@ = rw_carry_%(state_@[1], reach);");
    print_merge(k, "earlier_@", "state_@[1]");
    state_lines(k, "state_@[1] = rw_keep_first_%(state_@[1], earlier_@, reach);");
    close_loops(k, 1);
    state_lines(k, "rw_% scanned_@ = state_@[0];");
    line(k->out, "{");
    print_merge(k, "scanned_@", "state_@[1]");
    close_loops(k, 1);
    print_emit(k, NULL, "scanned_@", "0", live);
    carry_last_lane(k, live ? live : "LANES");
}

void print_scan_along(kernel *k)
{
    declare_fold(k);
    open_results(k);
    line(k->out, "{");
    start_states(k, "state_@[0]");
    close_loops(k, 1);
    load_prefixes(k, "0", "0", NULL);
    open_rows(k);
    /* A tail's plain stores would share a cache line with streaming ones. */
    port_line(k, k->stored.items[0],
              "const bool stream = tile->stream && !(size0 & (LANES - 1)) && "
              "rw_is_aligned(row_@, LANES * sizeof($));");
    line(k->out, "int64_t i0 = 0;");
    line(k->out, "for (; i0 <= size0 - LANES; i0 += LANES) {");
    print_for_inputs(k, print_prefetch, "LANES");
    print_for_inputs(k, print_priming, "LANES");
    scan_vector(k, NULL);
    close_loops(k, 1);
    open_partial_vectors(k);
    print_for_inputs(k, print_prefetch, "LANES");
    scan_vector(k, "live");
    close_loops(k, 2);
    save_states(k, "saved_@", "state_@[0]", "1");
    close_loops(k, k->loops - 2);
}
