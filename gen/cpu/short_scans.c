/* The kernel for scans of short lines. It takes one element at a time from each of several lines,
 * where they lie. Transposing them in and out again takes longer, unless the elements are narrow.
 */
#include "folds.h"

bool has_short_scans(const program *whole, int loops)
{
    enum { FEWEST_BYTES = 8 }; /* of all tensors, for each element */
    const stage *part = whole->stages.items;
    int bytes = 0;
    EACH(each, whole->ports)
        bytes += each->kind == PORT_TENSOR ? dtypes[each->type].size : 0;
    return part->kind == STAGE_SCAN && loops >= 3 && has_short_step(part) &&
           cost_of(&part->emit) <= cost_of(&part->body) && bytes >= FEWEST_BYTES &&
           !has_node(&part->body, OP_INDEX) && !has_node(&part->emit, OP_INDEX);
}

static void print_on_element(kernel *k, const block *code)
{
    const access where = {.load = "row_@ + i0 * step_@",
                          .splats = true,
                          .state_a = "state_@[run]",
                          .held = "held_@[run]"};
    line(k->out, "{");
    print_block(&k->printer, code, where, false);
    close_loops(k, 1);
}

/* Finding each line afresh would take as long as scanning a short one. So the lines of a group are
 * `apart`, and in a second round each leftover line makes a whole group. */
static void open_groups(kernel *k)
{
    line(k->out, "for (int64_t first = 0, apart = 1; first < size2; apart = 0) {");
    line(k->out, "const int64_t last = apart * (RW_RUNS - 1);");
    line(k->out, "for (; first < size2 - last; first += last + 1) {");
}

static void open_lines(kernel *k)
{
    open_each_run(k);
    line(k->out, "const int64_t i2 = first + run * apart;");
}

/* The stores come last, since a run may repeat a line whose result replaces its input. */
static void print_elements(kernel *k)
{
    arena *memory = k->out->memory;
    EACH(port, k->stored)
        port_line(k, *port, "rw_% held_@[RW_RUNS];");
    open_lines(k);
    EACH(port, k->loaded)
        port_line(k, *port, format(memory, "const $ *row_@ = %s;", plane_start(k)));
    print_on_element(k, &k->part->body);
    print_on_element(k, &k->part->emit);
    close_loops(k, 1);
    open_lines(k);
    EACH(port, k->stored)
        print_store(&k->printer, *port, format(memory, "%s + i0", plane_start(k)),
                    fill_in(&k->printer, "held_@[run]", *port), "1");
    close_loops(k, 1);
}

void print_short_scans(kernel *k)
{
    const char *coming = format(k->out->memory, "%s + RW_RUNS * i0", plane_start(k));
    print_uniforms(&k->printer, &k->part->identity);
    print_uniforms(&k->printer, &k->part->emit);
    declare_tile(k, k->loops, true);
    open_loops(k, k->loops - 1, 3);
    open_groups(k);
    state_lines(k, "rw_% state_@[RW_RUNS];");
    open_each_run(k);
    start_states(k, "state_@[run]");
    close_loops(k, 1);
    open_loops(k, 0, 0);
    print_elements(k);
    line(k->out, "const int64_t i2 = first;");
    EACH(port, k->loaded)
        print_prefetch(k, *port, coming, "1");
    EACH(port, k->stored)
        print_prefetch(k, *port, coming, "1");
    close_loops(k, k->loops);
}
