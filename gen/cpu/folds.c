#include "folds.h"

/* A fold keeps several vectors of states, so that its steps overlap. */
enum { MOST_VECTORS = 4, STATE_REGISTERS = 8, SHORT_STEP = 8, COSTLY_STEP = 24 };

void state_lines(kernel *k, const char *pattern)
{
    EACH_STATE(port, k)
        port_line(k, port, pattern);
}

bool has_short_step(const stage *part)
{
    return part->state_count == 1 && cost_of(&part->body) < SHORT_STEP;
}

static bool has_room_for_most_vectors(const stage *part)
{
    return part->state_count * MOST_VECTORS <= STATE_REGISTERS;
}

int count_state_vectors(const kernel *k)
{
    const stage *part = k->part;
    /* The vectors of a kernel for pairs share what they load, so more always pay. */
    const bool overlaps = has_room_for_most_vectors(part) &&
                          (k->shape == FORM_PAIRS || cost_of(&part->body) < COSTLY_STEP);
    /* A search leaves them only short rows, which spend as long in merging them as in folding. */
    const bool searches = k->shape == FORM_ALONG && find_search(k->printer.whole, part).elements;
    return overlaps && !searches ? MOST_VECTORS : MOST_VECTORS / 2;
}

static void declare_vectors(kernel *k)
{
    const stage *part = k->part;
    const int vectors = count_state_vectors(k);
    /* A short step would wait for the last one's state, and too few long chains for themselves. */
    const bool waits =
        has_room_for_most_vectors(part) ? has_short_step(part) : has_long_chain(&part->body);
    if (k->shape == FORM_PAIRS && waits)
        line(k->out, "enum { VECTORS = RW_NEAR_SIGHTED ? %d : %d };", 2 * vectors, vectors);
    else
        line(k->out, "enum { VECTORS = %d };", vectors);
}

void declare_fold(kernel *k)
{
    const stage *part = k->part;
    declare_vectors(k);
    print_uniforms(&k->printer, &part->identity);
    if (k->shape == FORM_ALONG || part->kind == STAGE_SCAN)
        print_uniforms(&k->printer, &part->merge);
    print_uniforms(&k->printer, &part->emit);
    print_uniforms(&k->printer, &part->hopeful);
    declare_tile(k, k->loops, true);
    if (part->kind == STAGE_SCAN)
        line(k->out, "const bool prefixed = tile->prefixed, totals_only = tile->totals_only;");
    EACH_STATE(port, k)
        declare_port(k, port, false, 2, k->loops);
}

void declare_states(kernel *k)
{
    state_lines(k, format(k->out->memory, "$ *saved_@ = %s;", plane_start(k)));
    state_lines(k, k->part->kind == STAGE_SCAN ? "rw_% state_@[VECTORS], prefix_@[VECTORS];"
                                               : "rw_% state_@[VECTORS];");
}

void open_results(kernel *k)
{
    open_loops(k, k->loops - 1, 2);
    declare_states(k);
}

void open_each_run(kernel *k)
{
    line(k->out, "RW_UNROLL");
    line(k->out, "for (int run = 0; run < RW_RUNS; run++) {");
}

void open_groups_of_planes(kernel *k)
{
    line(k->out, "for (int64_t first = 0; first < size2; first += RW_RUNS) {");
}

void open_runs(kernel *k)
{
    open_each_run(k);
    line(k->out, "const int64_t i2 = first + run < size2 ? first + run : size2 - 1;");
}

void start_states(kernel *k, const char *state)
{
    print_block(&k->printer, &k->part->identity, (access){.state_a = state}, false);
}

void print_merge(kernel *k, const char *into, const char *later)
{
    print_block(&k->printer, &k->part->merge, (access){.state_a = into, .state_b = later}, false);
}

void save_states(kernel *k, const char *address, const char *state, const char *live)
{
    EACH_STATE(port, k)
        print_store(&k->printer, port, address, fill_in(&k->printer, state, port), live);
}

void load_prefixes(kernel *k, const char *vector, const char *at, const char *live)
{
    arena *memory = k->out->memory;
    if (k->part->kind != STAGE_SCAN)
        return;
    const char *address = format(memory, "saved_@ + tile->second_state + %s", at);
    EACH_STATE(port, k)
        line(k->out, "%s[%s] = prefixed ? %s : %s[%s];", fill_in(&k->printer, "prefix_@", port),
             vector,
             k->shape == FORM_ALONG ? splat_call(&k->printer, port, address)
                                    : load_call(&k->printer, port, address, live),
             fill_in(&k->printer, "state_@", port), vector);
}

void print_emit(kernel *k, const char *gap, const char *state, const char *vector, const char *live)
{
    line(k->out, "if (!totals_only) {");
    state_lines(k, format(k->out->memory, "rw_%% running_@ = %s;", state));
    line(k->out, "if (prefixed) {");
    state_lines(k, format(k->out->memory, "running_@ = prefix_@[%s];", vector));
    print_merge(k, "running_@", state);
    close_loops(k, 1);
    print_at(k, &k->part->emit, gap, "running_@", live);
    close_loops(k, 1);
}

void print_step(kernel *k, const char *gap, const char *vector, const char *live)
{
    const char *state = format(k->out->memory, "state_@[%s]", vector);
    print_at(k, &k->part->body, gap, state, live);
    if (k->part->kind == STAGE_SCAN)
        print_emit(k, gap, state, vector, live);
}

void print_hopeful_step(kernel *k, const char *gap)
{
    const stage *part = k->part;
    const char *type = vector_type(&k->printer, part->hoped->type);
    line(k->out, "rw_%s hoped[VECTORS];", type);
    open_vectors(k, "0");
    print_at(k, &part->hopeful, gap, "state_@[v]", NULL);
    line(k->out, "hoped[v] = %s;", variable_in(&k->printer, &part->hopeful, part->hoped));
    close_loops(k, 1);
    line(k->out, "as_hoped &= rw_are_%s_%s(hoped, VECTORS);", part->hope, type);
}

void start_hoping(kernel *k)
{
    const int bits = 8 * dtypes[k->part->hoped->type].size;
    line(k->out, "rw_m%d as_hoped = rw_splat_m%d(true);", bits, bits);
}

void open_if_hope_failed(kernel *k)
{
    line(k->out, "if (RW_SELDOM(!rw_all_m%d(as_hoped))) {", 8 * dtypes[k->part->hoped->type].size);
}

void print_whole_step(kernel *k, const char *gap)
{
    print_for_inputs(k, print_prefetch, "VECTORS * LANES");
    if (!has_long_chain(&k->part->body))
        print_for_inputs(k, print_priming, "VECTORS * LANES");
    if (k->part->hoped) {
        print_hopeful_step(k, gap);
        return;
    }
    if (has_long_chain(&k->part->body) && k->stored.count && k->part->kind == STAGE_FOLD) {
        print_overlapped(k, gap, "state_@[v]");
        return;
    }
    open_vectors(k, "0");
    print_step(k, gap, "v", NULL);
    close_loops(k, 1);
}
