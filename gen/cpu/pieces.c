#include "pieces.h"

void port_line(kernel *k, int port, const char *pattern)
{
    line(k->out, "%s", fill_in(&k->printer, pattern, port));
}

/* A reduced value does not move with the rows. Saying so lets the compiler keep it in a register.
 */
static bool is_held(const kernel *k, int port)
{
    return is_per_result(&k->printer.whole->ports.items[port]);
}

static bool loops_over_rows(const kernel *k)
{
    return k->shape != FORM_SHORT_SCANS && k->shape != FORM_PIPELINE;
}

/* Strides go into locals, which no store of the kernel can be thought to change. */
void declare_port(kernel *k, int port, bool loaded, int first_loop, int loops)
{
    arena *memory = k->out->memory;
    const int place = place_of(&k->printer, port);
    port_line(k, port,
              format(memory, "%s$ *data_@ = ports[%d].data;", loaded ? "const " : "", place));
    const lane_step step = k->printer.steps[port];
    for (int loop = first_loop; loop < loops; loop++) {
        const char *stride = loop ? format(memory, "stride%d_@", loop) : "step_@";
        if (loop == 0 && step != EITHER)
            port_line(k, port, format(memory, "enum { step_@ = %d };", step));
        else if (loop != 1 || (loops_over_rows(k) && !is_held(k, port)))
            port_line(
                k, port,
                format(memory, "const int64_t %s = ports[%d].strides[%d];", stride, place, loop));
    }
}

void declare_tile(kernel *k, int loops, bool strided)
{
    for (int loop = 0; loop < loops; loop++)
        if (loop != 1 || loops_over_rows(k))
            line(k->out, "const int64_t size%d = tile->sizes[%d];", loop, loop);
    if (k->indexes)
        line(k->out,
             "const int64_t first_index = tile->index, index_step = %s, "
             "index_stride1 = tile->index_strides[1];",
             k->shape >= FORM_ACROSS ? "0" : "tile->index_strides[0]");
    EACH(port, k->loaded)
        declare_port(k, *port, true, 0, strided ? loops : 0);
    EACH(port, k->stored)
        declare_port(k, *port, false, k->shape == FORM_WINDOWS ? 2 : 1, loops);
}

void open_loops(kernel *k, int outermost, int innermost)
{
    for (int loop = outermost; loop >= innermost; loop--)
        line(k->out, "for (int64_t i%d = 0; i%d < size%d; i%d++) {", loop, loop, loop, loop);
}

void close_loops(kernel *k, int count)
{
    for (; count > 0; count--)
        line(k->out, "}");
}

const char *plane_start(const kernel *k)
{
    text start = new_text(k->out->memory);
    put(&start, "data_@");
    for (int loop = k->loops - 1; loop >= 2; loop--)
        put(&start, " + i%d * stride%d_@", loop, loop);
    return start.bytes;
}

void point_at_plane(kernel *k, const char *name)
{
    const char *pointer = format(k->out->memory, "$ *%s_@ = %s", name, plane_start(k));
    EACH(port, k->loaded)
        port_line(
            k, *port,
            format(k->out->memory, "const %s%s;", pointer, k->from_i0 ? " + i0 * step_@" : ""));
    EACH(port, k->stored)
        port_line(k, *port, format(k->out->memory, "%s%s;", pointer, k->from_i0 ? " + i0" : ""));
}

/* If a slot is a whole step long, the step's vectors share one address and take no register each.
 * A lone input's vectors may lie far apart. */
static bool has_long_slots(const kernel *k)
{
    return k->part->kind != STAGE_SCAN && k->loaded.count > 1;
}

static void find_row(kernel *k, int port, bool loaded)
{
    arena *memory = k->out->memory;
    const int parts = count_parts(k->printer.whole->ports.items[port].type);
    if (!loaded) {
        port_line(k, port, "$ *row_@ = next_@;");
    } else if (k->printer.steps[port] != EITHER) {
        port_line(k, port, "const $ *row_@ = next_@;");
    } else {
        const char *vectors = has_long_slots(k) ? "VECTORS" : "1";
        vectors = parts > 1 ? format(memory, "2 * %s", vectors) : vectors;
        port_line(k, port, format(memory, "rw_raw slot_@[%s];", vectors));
        port_line(k, port,
                  format(memory, "const $ *row_@ = rw_row(next_@, step_@, sizeof($), slot_@, %s);",
                         vectors));
    }
    if (k->loops > 1 && !is_held(k, port))
        port_line(k, port, "next_@ += stride1_@;");
}

void open_row_loop(kernel *k)
{
    if (k->indexes)
        line(k->out, "for (int64_t i1 = 0, index = first_index; i1 < size1; i1++, index += "
                     "index_stride1) {");
    else
        open_loops(k, k->loops > 1, 1);
}

void hold_constants(kernel *k, const char *name, const char *address)
{
    const printer *p = &k->printer;
    k->constant = name;
    EACH(port, k->loaded)
        if (p->steps[*port] == CONSTANT)
            line(k->out, "const rw_%s %s = %s;", fill_in(p, "%", *port), fill_in(p, name, *port),
                 splat_call(p, *port, address));
}

/* Left to itself, gcc multiplies for every row. */
void open_rows(kernel *k)
{
    point_at_plane(k, "next");
    open_row_loop(k);
    EACH(port, k->loaded)
        find_row(k, *port, true);
    EACH(port, k->stored)
        find_row(k, *port, false);
    if (k->stored.count && (k->shape == FORM_MAP_ALONG || k->shape == FORM_ALONG))
        hold_constants(k, "constant_@", "row_@");
}

const char *store_address(const kernel *k, const char *gap)
{
    const char *step = k->from_i0 ? "row_@" : "row_@ + i0";
    return gap ? format(k->out->memory, "%s + v * %s", step, gap) : step;
}

static const char *load_address(const kernel *k, const char *gap)
{
    const char *step = k->from_i0 ? "row_@" : "row_@ + i0 * step_@";
    return gap ? format(k->out->memory, "%s + v * %s%s", step, gap,
                        has_long_slots(k) ? "" : " * step_@")
               : step;
}

void print_prefetch(kernel *k, int port, const char *address, const char *bytes)
{
    port_line(k, port,
              format(k->out->memory, "rw_prefetch(%s, ports[%d].ahead, %s);", address,
                     place_of(&k->printer, port), bytes));
}

void print_priming(kernel *k, int port, const char *address, const char *bytes)
{
    port_line(k, port,
              format(k->out->memory, "rw_prime_pages(%s, ports + %d, %s);", address,
                     place_of(&k->printer, port), bytes));
}

void print_for_inputs(kernel *k, fetch_printer *print, const char *lanes)
{
    EACH(port, k->loaded)
        if (k->printer.whole->ports.items[*port].kind == PORT_TENSOR && k->shape != FORM_PAIRS)
            print(k, *port, load_address(k, NULL), format(k->out->memory, "%s * sizeof($)", lanes));
}

access access_at(const kernel *k, const block *code, const char *gap, const char *state,
                 const char *live)
{
    arena *memory = k->out->memory;
    return (access){.load = load_address(k, gap),
                    .store = store_address(k, gap),
                    .live = live,
                    .constant = k->constant,
                    .state_a = state,
                    .index = gap ? format(memory, "index + i0 * index_step, v * %s", gap)
                                 : "index + i0 * index_step, 0",
                    .may_stream =
                        !live && (k->part->kind == STAGE_MAP ||
                                  ((k->shape == FORM_ALONG || gap) && code == &k->part->emit)),
                    .merges_lanes = k->shape == FORM_ALONG || k->shape == FORM_PIPELINE,
                    .early = live ? NULL : k->early};
}

void print_at(kernel *k, const block *code, const char *gap, const char *state, const char *live)
{
    print_block(&k->printer, code, access_at(k, code, gap, state, live), false);
}

void open_vectors(kernel *k, const char *first)
{
    line(k->out, "RW_UNROLL");
    line(k->out, "for (int v = %s; v < VECTORS; v++) {", first);
}

bool is_cheap(const block *code)
{
    return !has_long_chain(code) && cost_of(code) <= 2 * DIVISION;
}

void open_whole_vectors(kernel *k)
{
    line(k->out, "for (; RW_SLOW_PARTS && i0 <= size0 - LANES; i0 += LANES) {");
}

void open_partial_vectors(kernel *k)
{
    line(k->out, "for (; i0 < size0; i0 += LANES) {");
    line(k->out, "const int64_t live = size0 - i0 < LANES ? size0 - i0 : LANES;");
}
