/* Kernels for pairs whose steps do little but wait for the last one's state, as in a matrix
 * product. They take several planes at once where they can. */
#include "folds.h"

bool is_like_product(const kernel *k)
{
    bool plain = k->shape == FORM_PAIRS && k->loops >= 3 && !k->stored.count && !k->indexes;
    EACH(port, k->loaded)
        plain &= !is_per_result(&k->printer.whole->ports.items[*port]);
    return plain && !k->part->hoped && has_short_step(k->part);
}

/* If a step is one or two operations on a vector and a constant, it waits for its loads too. Gives
 * the vector's port, or -1. */
static int find_factor(const kernel *k)
{
    enum { LOADS = 2, COST = LOADS + 3 }; /* with the state's store */
    const int *ports = k->loaded.items;
    const lane_step *steps = k->printer.steps;
    if (k->loaded.count != LOADS || steps[ports[0]] == steps[ports[1]] ||
        cost_of(&k->part->body) > COST)
        return -1;
    return ports[steps[ports[0]] == CONSTANT];
}

static void find_rows(kernel *k, lane_step step)
{
    const char *pattern = format(k->out->memory, "const $ *row_@ = %s + i1 * stride1_@%s;",
                                 plane_start(k), k->from_i0 ? " + i0 * step_@" : "");
    EACH(port, k->loaded)
        if (k->printer.steps[*port] == step)
            port_line(k, *port, pattern);
}

static void open_block(kernel *k)
{
    open_runs(k);
    line(k->out, "RW_UNROLL");
    line(k->out, "for (int v = 0; v < BLOCK; v++) {");
}

/* A block of states loads each vector once for several planes. It takes the lanes from `first` to
 * `end`, so many vectors at a time. Only a block of one may be partial. */
static void print_blocks(kernel *k, int vectors, const char *first, const char *end)
{
    const char *saved = format(k->out->memory, "%s + i0 + v * LANES", plane_start(k));
    const char *live = vectors == 1 ? "live" : NULL;
    k->from_i0 = true;
    open_groups_of_planes(k);
    line(k->out, "enum { BLOCK = %d };", vectors);
    line(k->out, "for (int64_t i0 = %s; i0 < %s; i0 += BLOCK * LANES) {", first, end);
    if (live)
        line(k->out, "const int64_t live = %s - i0 < LANES ? %s - i0 : LANES;", end, end);
    state_lines(k, "rw_% state_@[RW_RUNS][BLOCK];");
    open_block(k);
    resume_states(k, saved, "state_@[run][v]", live);
    close_loops(k, 2);
    open_row_loop(k);
    line(k->out, "const int64_t i2 = 0;");
    find_rows(k, CONTIGUOUS);
    open_block(k);
    find_rows(k, CONSTANT);
    print_at(k, &k->part->body, "LANES", "state_@[run][v]", live);
    close_loops(k, 3);
    open_block(k);
    save_states(k, saved, "state_@[run][v]", live);
    close_loops(k, 4);
    k->from_i0 = false;
}

/* Blocks need all planes to meet the same rows. A last group that repeats planes would waste too
 * much of only a few. The widest ones take more registers than AVX2 has. */
static void print_all_blocks(kernel *k, int factor)
{
    port_line(k, factor, "if (size2 >= 3 * RW_RUNS && !stride2_@) {");
    line(k->out, "const int64_t fours = RW_NEAR_SIGHTED ? 0 : size0 & -(4 * LANES);");
    line(k->out, "const int64_t twos = size0 & -(2 * LANES);");
    print_blocks(k, 4, "0", "fours");
    print_blocks(k, 2, "fours", "twos");
    print_blocks(k, 1, "twos", "size0");
    line(k->out, "%s", k->loops > 3 ? "continue;" : "return;");
    close_loops(k, 1);
}

/* What rows have beyond their whole steps is too narrow to keep a core busy by itself. */
static void print_rest_abreast(kernel *k)
{
    const char *saved = format(k->out->memory, "%s + i0", plane_start(k));
    open_groups_of_planes(k);
    line(k->out, "int64_t i0 = size0 & -(VECTORS * LANES);");
    open_partial_vectors(k);
    state_lines(k, "rw_% state_@[RW_RUNS];");
    open_runs(k);
    resume_states(k, saved, "state_@[run]", "live");
    close_loops(k, 1);
    open_row_loop(k);
    open_runs(k);
    find_rows(k, CONTIGUOUS);
    find_rows(k, CONSTANT);
    print_step(k, NULL, "run", "live");
    close_loops(k, 2);
    open_runs(k);
    save_states(k, saved, "state_@[run]", "live");
    close_loops(k, 3);
}

void print_product(kernel *k)
{
    declare_fold(k);
    open_loops(k, k->loops - 1, 3);
    if (find_factor(k) >= 0)
        print_all_blocks(k, find_factor(k));
    open_loops(k, 2, 2);
    declare_states(k);
    print_steps_across(k);
    close_loops(k, 1);
    print_rest_abreast(k);
    close_loops(k, k->loops - 3);
}
