/* The kernels that write full results and keep no state. */
#include "pieces.h"

static void declare_distance(kernel *k, int port)
{
    port_line(k, port,
              format(k->out->memory, "const int64_t ahead_@ = ports[%d].ahead;",
                     place_of(&k->printer, port)));
}

static void print_held_prefetch(kernel *k, int port, const char *address, const char *bytes)
{
    port_line(k, port, format(k->out->memory, "rw_prefetch(%s, ahead_@, %s);", address, bytes));
}

static void print_result_prefetch(kernel *k, const char *lanes)
{
    print_held_prefetch(k, k->stored.items[0], "row_@ + i0",
                        format(k->out->memory, "%s * sizeof($)", lanes));
}

/* ---- Short rows ---- */

bool has_short_rows(const program *whole, int loops)
{
    const stage *part = whole->stages.items;
    return whole->stages.count == 1 && part->kind == STAGE_MAP && loops > 1 &&
           !has_node(&part->body, OP_INDEX) && __builtin_popcount(tensors_read(whole, part)) > 1 &&
           is_cheap(&part->body);
}

static void print_short_vector(kernel *k, const char *live, const char *held)
{
    EACH(port, k->loaded) {
        port_line(k, *port, "if (step_@) {");
        line(k->out, "%s = %s;", fill_in(&k->printer, "lanes_@", *port),
             load_call(&k->printer, *port, "row_@ + i0", live));
        close_loops(k, 1);
    }
    const access where = {.store = "row_@ + i0", .live = live, .held = held, .taken = "lanes_@"};
    print_block(&k->printer, &k->part->body, where, false);
    if (!held)
        print_result_prefetch(k, "LANES");
    close_loops(k, 1);
}

/* Where partial vectors are slow, the last one is whole and overlaps the one before. It is computed
 * first, since a result may take the place of an input. */
static void print_short_row(kernel *k)
{
    EACH(port, k->stored)
        port_line(k, *port, "rw_% last_@ = {0};");
    line(k->out, "int64_t i0 = whole;");
    line(k->out, "if (overlaps) {");
    print_short_vector(k, NULL, "last_@");
    line(k->out, "for (i0 = 0; i0 < whole; i0 += LANES) {");
    print_short_vector(k, NULL, NULL);
    line(k->out, "if (overlaps) {");
    EACH(port, k->stored)
        print_store(&k->printer, *port, "row_@ + whole", fill_in(&k->printer, "last_@", *port),
                    NULL);
    line(k->out, "} else if (live) {");
    print_short_vector(k, "live", NULL);
}

/* Aligning a short row's stores, or spreading a constant over a slot, costs as much as the row's
 * work. So here a constant stays in the register that a load would replace. */
void print_short_rows(kernel *k)
{
    const printer *p = &k->printer;
    declare_tile(k, k->loops, true);
    declare_distance(k, k->stored.items[0]);
    line(k->out, "const bool overlaps = RW_SLOW_PARTS && size0 >= LANES;");
    line(k->out,
         "const int64_t live = overlaps ? LANES : size0 & (LANES - 1), whole = size0 - live;");
    open_loops(k, k->loops - 1, 2);
    point_at_plane(k, "row");
    open_loops(k, 1, 1);
    EACH(port, k->loaded)
        line(k->out, "%s = %s;", fill_in(p, "rw_% lanes_@", *port), splat_call(p, *port, "row_@"));
    print_short_row(k);
    EACH(port, k->loaded)
        port_line(k, *port, "row_@ += stride1_@;");
    EACH(port, k->stored)
        port_line(k, *port, "row_@ += stride1_@;");
    close_loops(k, k->loops - 1);
}

/* ---- Any rows ---- */

/* After a fold, a map finds its inputs in cache, and a second fold fetches the next ones. With no
 * second fold the map does that, but not across results, whose rows would crowd the first cache. */
static bool fetches_inputs(const kernel *k)
{
    const program *whole = k->printer.whole;
    int folds = 0;
    EACH(part, whole->stages)
        folds += part->kind == STAGE_FOLD;
    return tensors_read(whole, k->part) &&
           (folds == 0 || (folds == 1 && k->shape == FORM_MAP_ALONG));
}

/* A cheap step would spend a tenth of its time on needless prefetches, so the tile says when. But a
 * long chain leaves the core no room to wait even for the second cache, and always fetches. */
static bool fetches_on_request(const kernel *k)
{
    return fetches_inputs(k) && !has_long_chain(&k->part->body);
}

static void print_wanted_prefetch(kernel *k, int port, const char *address, const char *bytes)
{
    line(k->out, "if (ports[%d].ahead) {", place_of(&k->printer, port));
    print_prefetch(k, port, address, bytes);
    print_priming(k, port, address, bytes);
    close_loops(k, 1);
}

/* Loading several inputs' distances in each step of a long chain would take a twentieth of its
 * time. Given one in a register, gcc would spend more on keeping a second pointer. */
static bool holds_distances(const kernel *k)
{
    return fetches_inputs(k) && !fetches_on_request(k) && k->loaded.count > 1;
}

static void print_map_prefetches(kernel *k)
{
    if (fetches_inputs(k) && !fetches_on_request(k))
        print_for_inputs(k, holds_distances(k) ? print_held_prefetch : print_prefetch,
                         "VECTORS * LANES");
    line(k->out, "if (!RW_SELDOM(stream)) {");
    print_result_prefetch(k, "VECTORS * LANES");
    close_loops(k, 1);
    if (!fetches_on_request(k))
        return;
    line(k->out, "if (RW_SELDOM(fetches)) {");
    print_for_inputs(k, print_wanted_prefetch, "VECTORS * LANES");
    close_loops(k, 1);
}

void print_ragged_end(kernel *k)
{
    line(k->out, "for (int64_t live; i0 < end; i0 += live) {");
    line(k->out, "live = end - i0 < LANES ? end - i0 : LANES;");
    print_at(k, &k->part->body, NULL, NULL, "live");
    close_loops(k, 1);
}

void print_map(kernel *k)
{
    const block *code = &k->part->body;
    const bool cheap = is_cheap(code);
    port_line(k, k->stored.items[0],
              cheap                  ? "enum { VECTORS = RW_CHEAP_STEP(LANES * sizeof($)) };"
              : has_long_chain(code) ? "enum { VECTORS = RW_NEAR_SIGHTED ? 4 : 1 };"
                                     : "enum { VECTORS = 1 };");
    declare_tile(k, k->loops, true);
    line(k->out, "const bool stream = tile->stream;");
    if (fetches_on_request(k))
        line(k->out, "const bool fetches = tile->fetches;");
    declare_distance(k, k->stored.items[0]);
    EACH(port, k->loaded)
        if (holds_distances(k) && k->printer.whole->ports.items[*port].kind == PORT_TENSOR)
            declare_distance(k, *port);
    open_loops(k, k->loops - 1, 2);
    open_rows(k);
    port_line(
        k, k->stored.items[0],
        "const rw_span whole = rw_find_steps(row_@, sizeof($), LANES, VECTORS, size0, stream);");
    line(k->out, "int64_t i0 = 0, end = whole.start;");
    line(k->out, "do {");
    print_ragged_end(k);
    line(k->out, "for (; i0 <= whole.stop - VECTORS * LANES; i0 += VECTORS * LANES) {");
    if (cheap || has_long_chain(code))
        print_overlapped(k, "LANES", NULL);
    else
        print_at(k, code, NULL, NULL, NULL);
    print_map_prefetches(k);
    close_loops(k, 1);
    line(k->out, "end = size0; /* a second round takes the tail */");
    line(k->out, "} while (i0 < end);");
    close_loops(k, k->loops - 1);
}
