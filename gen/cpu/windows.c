/* The kernel for lines of a few elements that lie close together, such as points or pixels. It
 * takes a vector of them through every stage in registers, so that nothing interrupts its reading.
 */
#include "pieces.h"

static bool can_pick(const port *own)
{
    return own->kind != PORT_TENSOR || (dtypes[own->type].size >= 4 && count_parts(own->type) == 1);
}

bool has_windows(const program *whole)
{
    bool suits = whole->stages.items->kind == STAGE_FOLD && !has_full_buffer(whole);
    EACH(own, whole->ports)
        suits &= !own->shared;
    EACH(part, whole->stages) {
        suits &= part->kind == STAGE_FOLD ? is_cheap(&part->body) : part->kind == STAGE_FINISH;
        EACH(each, part->body.nodes)
            suits &= (*each)->op != OP_LOAD || can_pick(&whole->ports.items[(*each)->slot]);
    }
    return suits;
}

/* Every port is a variable. */
static const access in_registers = {
    .state_a = "lanes_@", .held = "lanes_@", .taken = "lanes_@", .index = "index, 0"};

static void print_stage(kernel *k, const stage *part)
{
    printer *p = &k->printer;
    int_list read = {0};
    EACH(port, k->loaded)
        if (tensors_read(p->whole, part) >> *port & 1)
            APPEND(k->out->memory, read, *port);
    const bool folds = part->kind == STAGE_FOLD;
    line(k->out, "{");
    EACH(port, read)
        port_line(k, *port, "rw_raw at_@ = frame_@.starts;");
    if (folds) {
        print_block(p, &part->identity, in_registers, false);
        open_row_loop(k);
    }
    EACH(port, read) {
        port_line(k, *port, "lanes_@ = rw_pick_%(window_@, at_@, LANES);");
        if (folds)
            port_line(k, *port, "at_@ += frame_@.stride;");
    }
    print_block(p, &part->body, in_registers, false);
    close_loops(k, 1 + folds);
}

static void print_results(kernel *k)
{
    const printer *p = &k->printer;
    EACH(port, k->stored) {
        const char *vector = fill_in(p, "lanes_@", *port);
        if (port == k->stored.items) {
            line(k->out, "if (stream && live == LANES) {");
            print_stream(p, *port, "row_@ + i0", vector);
            line(k->out, "} else {");
        }
        print_prefetch(k, *port, "row_@ + i0", "LANES * sizeof($)");
        print_store(p, *port, "row_@ + i0", vector, "live");
        close_loops(k, port == k->stored.items);
    }
}

static void print_vector(kernel *k)
{
    const printer *p = &k->printer;
    const char *start = "row_@ + i0 * step_@", *bytes = "RW_WINDOW * LANES * sizeof($)";
    EACH(port, k->loaded) {
        port_line(k, *port,
                  format(k->out->memory,
                         "const rw_window window_@ = rw_load_window(%s, frame_@, %s);", start,
                         bytes));
        print_prefetch(k, *port, start, bytes);
        print_priming(k, *port, start, bytes);
    }
    EACH(own, p->whole->ports) {
        const int port = POSITION(own, p->whole->ports);
        if (own->kind != PORT_TENSOR || find_number(k->loaded, port) >= 0 ||
            find_number(k->stored, port) >= 0)
            port_line(k, port, "rw_% lanes_@;");
    }
    EACH(part, p->whole->stages)
        print_stage(k, part);
    print_results(k);
}

void print_windows(kernel *k)
{
    EACH(part, k->printer.whole->stages) {
        print_uniforms(&k->printer, &part->identity);
        print_uniforms(&k->printer, &part->body);
    }
    declare_tile(k, k->loops, true);
    open_loops(k, k->loops - 1, 2);
    point_at_plane(k, "row");
    port_line(k, k->stored.items[0],
              "const bool stream = tile->stream && rw_is_aligned(row_@, LANES * sizeof($));");
    line(k->out, "/* A second round takes the tail. */");
    line(k->out, "for (int64_t i0 = 0, live = LANES; i0 < size0; live = size0 - i0) {");
    EACH(port, k->loaded)
        port_line(
            k, *port,
            "const rw_frame frame_@ = rw_find_frame(live, step_@, size1, stride1_@, sizeof($));");
    line(k->out, "for (; i0 <= size0 - live; i0 += live) {");
    print_vector(k);
    close_loops(k, k->loops);
}
