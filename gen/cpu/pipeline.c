/* The kernel that makes all of a program's passes at once, each along a line of its own: while the
 * first reads one line, the last writes an earlier one. They take turns of a few vectors. Each fold
 * takes the steps of its kernel along lines, and so gives the same bits. */
#include "folds.h"

enum { MOST_PASSES = 3, TURN_VECTORS = 4 };

static int count_passes(const stage *first, const stage *end)
{
    int passes = 0;
    for (; first < end; first++)
        passes += first->kind != STAGE_FINISH;
    return passes;
}

static int count_later_passes(const program *whole, const stage *part)
{
    return count_passes(part + 1, whole->stages.items + whole->stages.count);
}

/* A full value has room for one line, so only a map that follows at once can have it. */
static bool keeps_values_briefly(const program *whole, const stage *part)
{
    const bool maps_next = count_later_passes(whole, part) == 1 &&
                           whole->stages.items[whole->stages.count - 1].kind == STAGE_MAP;
    EACH(each, part->body.stores)
        if (whole->ports.items[each->port].kind == PORT_FULL && !maps_next)
            return false;
    return true;
}

static bool has_lanes_of(const stage *part, int width)
{
    const int own = width_of(&part->body);
    return (part->kind == STAGE_FINISH ? own <= width : own == width) &&
           width_of(&part->merge) <= width;
}

/* Ops on integers seldom have long lines, and their kernels would take long to compile. */
bool has_pipeline(const program *whole, int loops)
{
    const stage *first = whole->stages.items;
    const int passes = 1 + count_later_passes(whole, first);
    bool suits = loops >= 3 && first->kind == STAGE_FOLD && passes > 1 && passes <= MOST_PASSES;
    EACH(own, whole->ports)
        suits &= !own->shared && (own->kind != PORT_TENSOR || is_in(own->type, FLOATS));
    int hopes = 0;
    EACH(part, whole->stages) {
        hopes += part->hoped != NULL;
        suits &= part->kind != STAGE_SCAN && !has_node(&part->body, OP_INDEX) &&
                 has_lanes_of(part, width_of(&first->body)) && keeps_values_briefly(whole, part);
    }
    return suits && hopes <= 1;
}

/* A stage, and how many lines it is behind the first. A finish goes with the pass before it. */
typedef struct station {
    kernel k;
    int lag;
    uint32_t fresh; /* the inputs that no earlier stage reads */
} station;

static station *find_stations(const kernel *k)
{
    const program *whole = k->printer.whole;
    station *all = NEW_ARRAY(k->out->memory, station, whole->stages.count), *next = all;
    uint32_t read = 0;
    EACH(part, whole->stages) {
        *next = (station){{k->printer, k->out, part, k->shape, .loops = k->loops},
                          count_passes(whole->stages.items, part + 1) - 1,
                          tensors_read(whole, part) & ~read};
        survey(&next++->k, &part->body);
        read |= tensors_read(whole, part);
    }
    return all;
}

/* In these patterns # stands for the station's lag, which tells its variables from the others'. */
static const char *own(const station *at, const char *pattern)
{
    text out = new_text(at->k.out->memory);
    for (; *pattern; pattern++)
        put(&out, "%c", *pattern == '#' ? '0' + at->lag : *pattern);
    return out.bytes;
}

static void own_line(station *at, const char *pattern)
{
    line(at->k.out, "%s", own(at, pattern));
}

/* Opens a block if `condition` holds, with the station's line in each port's row. */
static void open_station(station *at, const char *condition)
{
    kernel *k = &at->k;
    line(k->out, "if (%s) {", own(at, condition));
    EACH(port, k->loaded)
        if (k->printer.steps[*port] != CONSTANT || !k->constant)
            port_line(k, *port, own(at, "const $ *row_@ = data_@ + line# * stride2_@;"));
    EACH(port, k->stored)
        port_line(k, *port, own(at, "$ *row_@ = data_@ + line# * stride2_@;"));
}

/* ---- A line's start ---- */

static void reset_states(kernel *k)
{
    line(k->out, "RW_UNROLL");
    line(k->out, "for (int v = 0; v < %d; v++) {", count_state_vectors(k));
    start_states(k, "state_@[v]");
    close_loops(k, 1);
}

static void start_fold(station *at)
{
    kernel *k = &at->k;
    state_lines(k, format(k->out->memory, "rw_%% state_@[%d];", count_state_vectors(k)));
    reset_states(k);
    if (k->part->hoped)
        start_hoping(k);
}

/* Both ends go first, before a fold overwrites their full values. So the steps are found a line
 * early, since that prefetches the ends. */
static void start_map(station *at)
{
    kernel *k = &at->k;
    line(k->out, "const rw_span whole = coming;");
    own_line(at, "const int64_t next = rw_line_at(now + 1 - #, size2);");
    port_line(k, k->stored.items[0],
              own(at, "coming = rw_find_turns(data_@ + next * stride2_@, sizeof($), LANES, "
                      "TURN / LANES, next == now + 1 - # ? size0 : 0, stream);"));
    open_station(at, "length#");
    line(k->out, "int64_t i0 = 0, end = whole.start;");
    line(k->out, "for (int side = 0; side < 2; side++, i0 = whole.stop, end = size0) {");
    print_ragged_end(k);
    close_loops(k, 2);
}

/* A station with no line yet, or with none left, has a length of 0. */
static void start_line(station *at)
{
    kernel *k = &at->k;
    own_line(at, "const int64_t line# = rw_line_at(now - #, size2);");
    own_line(at, "const int64_t length# = line# == now - # ? size0 : 0;");
    hold_constants(k, own(at, "constant#_@"), own(at, "data_@ + line# * stride2_@"));
    (k->part->kind == STAGE_FOLD ? start_fold : start_map)(at);
}

/* ---- Its turns ---- */

/* The first pass always prefetches. Later ones do so from afar for what they read first, unless all
 * lines share it, and from nearby if the lines on their way overflow the first cache. */
static void print_prefetches(station *at)
{
    kernel *k = &at->k;
    const char *start = "row_@ + i0", *bytes = "VECTORS * LANES * sizeof($)";
    EACH(port, k->loaded) {
        if (k->printer.whole->ports.items[*port].kind != PORT_TENSOR || !(at->fresh >> *port & 1))
            continue;
        if (at->lag)
            line(k->out, "if (RW_SELDOM(ports[%d].ahead)) {", place_of(&k->printer, *port));
        print_prefetch(k, *port, start, bytes);
        print_priming(k, *port, start, bytes);
        close_loops(k, at->lag > 0);
    }
    if (at->lag && tensors_read(k->printer.whole, k->part)) {
        line(k->out, "if (RW_SELDOM(tile->fetches)) {");
        EACH(port, k->loaded)
            if (k->printer.whole->ports.items[*port].kind == PORT_TENSOR)
                port_line(k, *port,
                          format(k->out->memory, "rw_prefetch(%s, 2 * TURN * sizeof($), %s);",
                                 start, bytes));
        close_loops(k, 1);
    }
    if (k->part->kind == STAGE_MAP) {
        line(k->out, "if (!stream) {");
        print_prefetch(k, k->stored.items[0], start, bytes);
        close_loops(k, 1);
    }
}

static void take_turn(station *at)
{
    kernel *k = &at->k;
    const bool maps = k->part->kind == STAGE_MAP;
    const int vectors = maps ? TURN_VECTORS : count_state_vectors(k);
    line(k->out, "RW_UNROLL");
    line(k->out, "for (int step = 0; step < TURN; step += %d * LANES) {", vectors);
    line(k->out, "enum { VECTORS = %d };", vectors);
    line(k->out, "const int64_t i0 = turn + step%s;", maps ? " + whole.start" : " - trail");
    open_station(at, maps ? "!RW_SELDOM(i0 >= whole.stop)"
                          : "!RW_SELDOM((uint64_t)i0 >= (uint64_t)(length# & -(VECTORS * LANES)))");
    print_prefetches(at);
    if (k->part->hoped)
        print_hopeful_step(k, "LANES");
    else
        print_overlapped(k, "LANES", "state_@[v]");
    close_loops(k, 2);
}

/* ---- Its end ---- */

static void end_fold(station *at)
{
    kernel *k = &at->k;
    open_station(at, "length#");
    line(k->out, "enum { VECTORS = %d };", count_state_vectors(k));
    line(k->out, "int64_t i0 = size0 & -(VECTORS * LANES);");
    if (k->part->hoped) {
        open_if_hope_failed(k);
        reset_states(k);
        line(k->out, "i0 = 0;");
        close_loops(k, 1);
    }
    open_partial_vectors(k);
    print_step(k, NULL, "0", "live");
    close_loops(k, 1);
    state_lines(k, own(at, "$ *saved_@ = data_@ + line# * stride2_@;"));
    save_merged_lanes(k, "true");
    close_loops(k, 1);
}

static void finish_line(station *at)
{
    const access one = {.load = "row_@", .store = "row_@", .live = "1", .splats = true};
    open_station(at, "length#");
    print_block(&at->k.printer, &at->k.part->body, one, false);
    close_loops(&at->k, 1);
}

static void declare_pipeline(kernel *k)
{
    const program *whole = k->printer.whole;
    uint32_t read = 0, written = 0;
    EACH(part, whole->stages) {
        print_uniforms(&k->printer, &part->identity);
        print_uniforms(&k->printer, &part->body);
        print_uniforms(&k->printer, &part->merge);
        print_uniforms(&k->printer, &part->hopeful);
        read |= tensors_read(whole, part);
        written |= tensors_written(whole, part);
    }
    line(k->out, "enum { TURN = %d * LANES };", TURN_VECTORS);
    line(k->out, "const int64_t size0 = tile->sizes[0], size2 = tile->sizes[2];");
    line(k->out, "const int64_t trail = tile->trail;");
    EACH(each, whole->ports) {
        const int port = POSITION(each, whole->ports);
        if (each->kind != PORT_TENSOR || (read | written) >> port & 1)
            declare_port(k, port, each->kind == PORT_TENSOR && read >> port & 1, 0, 3);
    }
    if (whole->stages.items[whole->stages.count - 1].kind == STAGE_MAP) {
        line(k->out, "const bool stream = tile->stream;");
        line(k->out, "rw_span coming = {0, 0};");
    }
}

void print_pipeline(kernel *k)
{
    declare_pipeline(k);
    station *first = find_stations(k), *last = first + k->printer.whole->stages.count - 1;
    line(k->out, "for (int64_t now = 0; now < size2 + %d; now++) {", last->lag);
    for (station *at = first; at <= last; at++)
        if (at->k.part->kind != STAGE_FINISH)
            start_line(at);
    line(k->out, "for (int64_t turn = 0; turn < size0 + trail; turn += TURN) {");
    /* The map takes a full value before the fold puts the next line's in its place. */
    for (int s = (int)(last - first); s >= 0; s--)
        if (first[s].k.part->kind != STAGE_FINISH)
            take_turn(first + s);
    close_loops(k, 1);
    for (station *at = first; at <= last; at++)
        if (at->k.part->kind != STAGE_MAP)
            (at->k.part->kind == STAGE_FOLD ? end_fold : finish_line)(at);
    close_loops(k, 1);
}
