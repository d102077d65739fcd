/* The kernels that keep states in registers: folds and scans. */
#include "pieces.h"

/* A fold keeps several vectors of states, so that its steps overlap. */
enum { MOST_VECTORS = 4, STATE_REGISTERS = 8, SHORT_STEP = 8, COSTLY_STEP = 24 };
/* A merge's cost counts its store too. */
enum { ONE_INSTRUCTION = 2 };

#define EACH_STATE(port, k)                  \
    for (int(port) = (k)->part->first_state; \
         (port) < (k)->part->first_state + (k)->part->state_count; (port)++)

static void state_lines(kernel *k, const char *pattern)
{
    EACH_STATE(port, k)
        port_line(k, port, pattern);
}

static void declare_vectors(kernel *k)
{
    const stage *part = k->part;
    const int cost = cost_of(&part->body);
    const bool pairs = k->shape == FORM_PAIRS;
    const bool roomy = part->state_count * MOST_VECTORS <= STATE_REGISTERS;
    /* The vectors of a kernel for pairs share what they load, so more always pay. */
    const int vectors = roomy && (pairs || cost < COSTLY_STEP) ? MOST_VECTORS : MOST_VECTORS / 2;
    /* A short step would wait for the last one's state, and too few long chains for themselves. */
    const bool waits =
        roomy ? part->state_count == 1 && cost < SHORT_STEP : has_long_chain(&part->body);
    if (pairs && waits)
        line(k->out, "enum { VECTORS = RW_NEAR_SIGHTED ? %d : %d };", 2 * vectors, vectors);
    else
        line(k->out, "enum { VECTORS = %d };", vectors);
}

static void declare_fold(kernel *k)
{
    const stage *part = k->part;
    declare_vectors(k);
    print_uniforms(&k->printer, &part->identity);
    if (k->shape == FORM_ALONG || part->kind == STAGE_SCAN)
        print_uniforms(&k->printer, &part->merge);
    print_uniforms(&k->printer, &part->emit);
    declare_tile(k, k->loops, true);
    if (part->kind == STAGE_SCAN)
        line(k->out, "const bool prefixed = tile->prefixed, totals_only = tile->totals_only;");
    EACH_STATE(port, k)
        declare_port(k, port, false, 2, k->loops);
}

static void open_results(kernel *k)
{
    open_loops(k, k->loops - 1, 2);
    state_lines(k, format(k->out->memory, "$ *saved_@ = %s;", plane_start(k)));
    state_lines(k, "rw_% state_@[VECTORS];");
}

static void start_states(kernel *k, const char *state)
{
    print_block(&k->printer, &k->part->identity, (access){.state_a = state}, false);
}

static void print_merge(kernel *k, const char *into, const char *later)
{
    print_block(&k->printer, &k->part->merge, (access){.state_a = into, .state_b = later}, false);
}

static void save_states(kernel *k, const char *address, const char *state, const char *live)
{
    EACH_STATE(port, k)
        print_store(&k->printer, port, address, fill_in(&k->printer, state, port), live);
}

/* Writes a scan's results from `state`, which has taken the elements of this leaf so far, and from
 * the second state in memory, which is that of the earlier leaves. */
static void print_emit(kernel *k, const char *at, const char *state, const char *live)
{
    arena *memory = k->out->memory;
    const char *earlier = format(memory, "saved_@ + tile->second_state + %s", at);
    line(k->out, "if (!totals_only) {");
    state_lines(k, format(memory, "rw_%% running_@ = %s;", state));
    line(k->out, "if (prefixed) {");
    EACH_STATE(port, k)
        line(k->out, "%s = %s;", fill_in(&k->printer, "running_@", port),
             k->shape == FORM_ALONG ? splat_call(&k->printer, port, "saved_@ + tile->second_state")
                                    : load_call(&k->printer, port, earlier, live));
    print_merge(k, "running_@", state);
    close_loops(k, 1);
    print_at(k, &k->part->emit, at, "running_@", live);
    close_loops(k, 1);
}

static void print_step(kernel *k, const char *at, const char *state, const char *live)
{
    print_at(k, &k->part->body, at, state, live);
    if (k->part->kind == STAGE_SCAN)
        print_emit(k, at, state, live);
}

/* Its vectors are `gap` lanes apart. */
static void print_whole_step(kernel *k, const char *gap)
{
    print_prefetches(k, "VECTORS * LANES");
    if (has_long_chain(&k->part->body) && k->stored.count && k->part->kind == STAGE_FOLD) {
        print_overlapped(k, gap, "state_@[v]");
        return;
    }
    open_vectors(k, "0");
    line(k->out, "const int64_t at = i0 + v * %s;", gap);
    if (!k->loaded.count && !k->stored.count && !k->indexes)
        line(k->out, "(void)at; /* every element is the same */");
    print_step(k, "at", "state_@[v]", NULL);
    close_loops(k, 1);
}

/* ---- Lanes along a reduced axis ---- */

void print_along(kernel *k)
{
    declare_fold(k);
    /* With more to load, a gap that is no constant takes too many registers. */
    line(k->out, "const rw_runs runs = rw_find_runs(tile, %s, LANES, VECTORS);",
         k->loaded.count == 1 ? "tile->abreast" : "false");
    open_results(k);
    open_vectors(k, "0");
    start_states(k, "state_@[v]");
    close_loops(k, 1);

    open_rows(k);
    line(k->out, "for (int64_t i0 = runs.start; i0 < runs.stop; i0 += runs.pace) {");
    print_whole_step(k, "runs.gap");
    close_loops(k, 1);
    line(k->out, "int64_t i0 = runs.tail;");
    if (is_cheap(&k->part->body)) {
        open_whole_vectors(k);
        print_prefetches(k, "LANES");
        print_step(k, "i0", "state_@[0]", NULL);
        close_loops(k, 1);
    }
    open_partial_vectors(k);
    print_prefetches(k, "LANES");
    print_step(k, "i0", "state_@[0]", "live");
    close_loops(k, 2);

    open_vectors(k, "1");
    print_merge(k, "state_@[0]", "state_@[v]");
    close_loops(k, 1);
    line(k->out, "RW_UNROLL");
    line(k->out, "for (int half = LANES / 2; half > 0; half /= 2) {");
    state_lines(k, "state_@[1] = rw_shift_%(state_@[0], half);");
    print_merge(k, "state_@[0]", "state_@[1]");
    close_loops(k, 1);
    save_states(k, "saved_@", "state_@[0]", "1");
    close_loops(k, k->loops - 2);
}

/* Spreading a lane takes longer than an add. So such a merge is done again, for the same bits,
 * and the next vector waits only for it. */
static void carry_last_lane(kernel *k, const char *live)
{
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
    print_at(k, &k->part->body, "i0", "state_@[1]", live);
    close_loops(k, 1);
    line(k->out, "RW_UNROLL");
    line(k->out, "for (int reach = 1; reach < LANES; reach *= 2) {");
    state_lines(k, "rw_% earlier_@ = rw_slide_%(state_@[1], reach);");
    print_merge(k, "earlier_@", "state_@[1]");
    state_lines(k, "state_@[1] = rw_keep_first_%(state_@[1], earlier_@, reach);");
    close_loops(k, 1);
    state_lines(k, "rw_% scanned_@ = state_@[0];");
    line(k->out, "{");
    print_merge(k, "scanned_@", "state_@[1]");
    close_loops(k, 1);
    print_emit(k, "i0", "scanned_@", live);
    carry_last_lane(k, live ? live : "LANES");
}

void print_scan_along(kernel *k)
{
    declare_fold(k);
    open_results(k);
    line(k->out, "{");
    start_states(k, "state_@[0]");
    close_loops(k, 1);
    open_rows(k);
    /* A tail's plain stores would share a cache line with streaming ones. */
    port_line(k, k->stored.items[0],
              "const bool stream = tile->stream && !(size0 & (LANES - 1)) && "
              "rw_is_aligned(row_@, LANES * sizeof($));");
    line(k->out, "int64_t i0 = 0;");
    line(k->out, "for (; i0 <= size0 - LANES; i0 += LANES) {");
    print_prefetches(k, "LANES");
    scan_vector(k, NULL);
    close_loops(k, 1);
    open_partial_vectors(k);
    print_prefetches(k, "LANES");
    scan_vector(k, "live");
    close_loops(k, 2);
    save_states(k, "saved_@", "state_@[0]", "1");
    close_loops(k, k->loops - 2);
}

/* ---- Lanes across results ---- */

static void resume_states(kernel *k, const char *address, const char *state, const char *live)
{
    line(k->out, "if (tile->resume) {");
    EACH_STATE(port, k)
        line(k->out, "%s = %s;", fill_in(&k->printer, state, port),
             load_call(&k->printer, port, address, live));
    line(k->out, "} else {");
    start_states(k, state);
    close_loops(k, 1);
}

void print_across(kernel *k)
{
    declare_fold(k);
    open_results(k);
    line(k->out, "int64_t i0 = 0;");
    line(k->out, "for (; i0 <= size0 - VECTORS * LANES; i0 += VECTORS * LANES) {");
    if (k->shape == FORM_PAIRS)
        print_early_loop(k);
    open_vectors(k, "0");
    resume_states(k, "saved_@ + i0 + v * LANES", "state_@[v]", NULL);
    close_loops(k, 1);
    open_rows(k);
    print_whole_step(k, "LANES");
    close_loops(k, 1);
    open_vectors(k, "0");
    save_states(k, "saved_@ + i0 + v * LANES", "state_@[v]", NULL);
    close_loops(k, 2);

    open_partial_vectors(k);
    resume_states(k, "saved_@ + i0", "state_@[0]", "live");
    open_rows(k);
    print_step(k, "i0", "state_@[0]", "live");
    close_loops(k, 1);
    save_states(k, "saved_@ + i0", "state_@[0]", "live");
    close_loops(k, k->loops - 1);
}
