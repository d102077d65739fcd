#include "loops.h"

#include "statements.h"

/* A fold keeps several vectors of states, so that its steps overlap. */
enum { MOST_VECTORS = 4, STATE_REGISTERS = 8, COSTLY_STEP = 24 };

typedef struct kernel {
    printer printer;
    text *out;
    const stage *part;
    int loops;
    LIST(int) loaded, stored; /* ports, the fold's own states aside */
    bool indexes;
} kernel;

static void port_line(kernel *k, int port, const char *pattern)
{
    line(k->out, "%s", fill_in(&k->printer, pattern, port));
}

#define EACH_STATE(port, k)                  \
    for (int(port) = (k)->part->first_state; \
         (port) < (k)->part->first_state + (k)->part->state_count; (port)++)

static void survey(kernel *k, const block *code)
{
    EACH(each, code->nodes) {
        if ((*each)->op == OP_LOAD)
            APPEND(k->out->memory, k->loaded, (*each)->slot);
        k->indexes |= (*each)->op == OP_INDEX;
    }
    EACH(each, code->stores)
        if (k->printer.whole->ports.items[each->port].kind != PORT_STATE)
            APPEND(k->out->memory, k->stored, each->port);
}

/* ---- Pieces of loops ---- */

/* Strides go into locals, which no store of the kernel can be thought to change. */
static void declare_port(kernel *k, int port, bool loaded, int first_loop, int loops)
{
    arena *memory = k->out->memory;
    port_line(k, port,
              format(memory, "%s$ *data_@ = ports[%d].data;", loaded ? "const " : "", port));
    for (int loop = first_loop; loop < loops; loop++) {
        const char *stride = loop ? format(memory, "stride%d_@", loop) : "step_@";
        port_line(k, port,
                  format(memory, "const int64_t %s = ports[%d].strides[%d];", stride, port, loop));
    }
}

static void declare_tile(kernel *k, int loops, bool strided)
{
    for (int loop = 0; loop < loops; loop++)
        line(k->out, "const int64_t size%d = tile->sizes[%d];", loop, loop);
    if (k->indexes)
        line(k->out, "const int64_t index = tile->index, index_step = tile->index_strides[0], "
                     "index_stride1 = tile->index_strides[1];");
    EACH(port, k->loaded)
        declare_port(k, *port, true, 0, strided ? loops : 0);
    EACH(port, k->stored)
        declare_port(k, *port, false, 1, loops);
}

static void open_loops(kernel *k, int outermost, int innermost)
{
    for (int loop = outermost; loop >= innermost; loop--)
        line(k->out, "for (int64_t i%d = 0; i%d < size%d; i%d++) {", loop, loop, loop, loop);
}

static void close_loops(kernel *k, int count)
{
    for (; count > 0; count--)
        line(k->out, "}");
}

static const char *row_start(const kernel *k, int innermost)
{
    text start = new_text(k->out->memory);
    put(&start, "data_@");
    for (int loop = k->loops - 1; loop >= innermost; loop--)
        put(&start, " + i%d * stride%d_@", loop, loop);
    return start.bytes;
}

static void find_rows(kernel *k)
{
    arena *memory = k->out->memory;
    EACH(port, k->loaded) {
        port_line(k, *port, "rw_raw slot_@;");
        port_line(k, *port,
                  format(memory, "const $ *row_@ = rw_row(%s, step_@, &slot_@, sizeof($));",
                         row_start(k, 1)));
    }
    EACH(port, k->stored)
        port_line(k, *port, format(memory, "$ *row_@ = %s;", row_start(k, 1)));
}

/* The stage's body for the vector that starts at lane `at` of the current rows. */
static void print_body(kernel *k, const char *at, const char *state, const char *live)
{
    arena *memory = k->out->memory;
    access where = {.load = format(memory, "row_@ + %s * step_@", at),
                    .store = format(memory, "row_@ + %s", at),
                    .live = live,
                    .state_a = state,
                    .index = format(memory, "index + i1 * index_stride1 + %s * index_step", at),
                    .may_stream = k->part->kind == STAGE_MAP && !live};
    print_block(&k->printer, &k->part->body, where, false);
}

static void open_vectors(kernel *k, const char *first)
{
    line(k->out, "RW_UNROLL");
    line(k->out, "for (int v = %s; v < VECTORS; v++) {", first);
}

/* Its vectors are `gap` lanes apart. */
static void print_whole_step(kernel *k, const char *gap)
{
    EACH(port, k->loaded)
        if (k->printer.whole->ports.items[*port].kind == PORT_TENSOR)
            port_line(k, *port,
                      format(k->out->memory,
                             "rw_prefetch(row_@ + i0 * step_@, ports[%d].ahead, VECTORS * LANES * "
                             "sizeof($));",
                             *port));
    open_vectors(k, "0");
    line(k->out, "const int64_t at = i0 + v * %s;", gap);
    print_body(k, "at", "state_@[v]", NULL);
    close_loops(k, 1);
}

static void open_partial_vectors(kernel *k)
{
    line(k->out, "for (; i0 < size0; i0 += LANES) {");
    line(k->out, "const int64_t live = size0 - i0 < LANES ? size0 - i0 : LANES;");
}

/* ---- Maps ---- */

static void print_map(kernel *k)
{
    declare_tile(k, k->loops, true);
    line(k->out, "const bool stream = tile->stream;");
    open_loops(k, k->loops - 1, 1);
    find_rows(k);
    port_line(k, k->stored.items[0],
              "int64_t i0 = 0, live = rw_lead_in(row_@, sizeof($), LANES, size0, stream);");
    line(k->out, "do {");
    line(k->out, "if (live > 0) {");
    print_body(k, "i0", NULL, "live");
    close_loops(k, 1);
    line(k->out, "for (i0 += live; i0 <= size0 - LANES; i0 += LANES) {");
    print_body(k, "i0", NULL, NULL);
    close_loops(k, 1);
    line(k->out, "} while ((live = size0 - i0) > 0);");
    close_loops(k, k->loops - 1);
}

/* Once per result is seldom, so every vector takes the partial path, and the code stays small. */
static void print_dense(kernel *k, const block *code)
{
    declare_tile(k, 1, false);
    for (int i = 0; code == &k->part->merge && i < k->part->state_count; i++)
        declare_port(k, k->part->first_state + i, false, 0, 0);
    line(k->out, "int64_t i0 = 0;");
    open_partial_vectors(k);
    access where = {.load = "data_@ + i0",
                    .store = "data_@ + i0",
                    .live = "live",
                    .state_a = "data_@ + i0",
                    .state_b = "data_@ + tile->second_state + i0"};
    print_block(&k->printer, code, where, true);
    close_loops(k, 1);
}

/* ---- Folds ---- */

static void open_results(kernel *k)
{
    const stage *part = k->part;
    bool roomy = part->state_count * MOST_VECTORS <= STATE_REGISTERS;
    line(k->out, "enum { VECTORS = %d };",
         roomy && cost_of(&part->body) < COSTLY_STEP ? MOST_VECTORS : MOST_VECTORS / 2);
    print_uniforms(&k->printer, &part->identity);
    declare_tile(k, k->loops, true);
    EACH_STATE(port, k)
        declare_port(k, port, false, 2, k->loops);
    open_loops(k, k->loops - 1, 2);
    EACH_STATE(port, k) {
        port_line(k, port, format(k->out->memory, "$ *saved_@ = %s;", row_start(k, 2)));
        const char *type = vector_type(&k->printer, k->printer.whole->ports.items[port].type);
        port_line(k, port, format(k->out->memory, "rw_%s state_@[VECTORS];", type));
    }
}

static void start_states(kernel *k, const char *state)
{
    print_block(&k->printer, &k->part->identity, (access){.state_a = state}, false);
}

static void print_merge(kernel *k, const char *other)
{
    print_block(&k->printer, &k->part->merge, (access){.state_a = "state_@[0]", .state_b = other},
                false);
}

static void save_states(kernel *k, const char *address, const char *state, const char *live)
{
    EACH_STATE(port, k)
        print_store(&k->printer, port, address, fill_in(&k->printer, state, port), live);
}

static void print_along(kernel *k)
{
    print_uniforms(&k->printer, &k->part->merge);
    open_results(k);
    /* With more to load, a gap that is no constant takes too many registers. */
    line(k->out, "const bool abreast = %s;", k->loaded.count == 1 ? "tile->abreast" : "false");
    line(k->out, "const int64_t steps = size0 / (VECTORS * LANES);");
    line(k->out, "const int64_t gap = abreast ? steps * LANES : LANES;");
    line(k->out, "const int64_t pace = abreast ? LANES : VECTORS * LANES;");
    open_vectors(k, "0");
    start_states(k, "state_@[v]");
    close_loops(k, 1);

    open_loops(k, 1, 1);
    find_rows(k);
    line(k->out, "for (int64_t i0 = 0; i0 < steps * pace; i0 += pace) {");
    print_whole_step(k, "gap");
    close_loops(k, 1);
    line(k->out, "int64_t i0 = steps * VECTORS * LANES;");
    open_partial_vectors(k);
    print_body(k, "i0", "state_@[0]", "live");
    close_loops(k, 2);

    open_vectors(k, "1");
    print_merge(k, "state_@[v]");
    close_loops(k, 1);
    line(k->out, "RW_UNROLL");
    line(k->out, "for (int half = LANES / 2; half > 0; half /= 2) {");
    EACH_STATE(port, k) {
        const char *type = vector_type(&k->printer, k->printer.whole->ports.items[port].type);
        port_line(k, port,
                  format(k->out->memory, "state_@[1] = rw_shift_%s(state_@[0], half);", type));
    }
    print_merge(k, "state_@[1]");
    close_loops(k, 1);
    save_states(k, "saved_@", "state_@[0]", "1");
    close_loops(k, k->loops - 2);
}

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

static void print_across(kernel *k)
{
    open_results(k);
    line(k->out, "int64_t i0 = 0;");
    line(k->out, "for (; i0 <= size0 - VECTORS * LANES; i0 += VECTORS * LANES) {");
    open_vectors(k, "0");
    resume_states(k, "saved_@ + i0 + v * LANES", "state_@[v]", NULL);
    close_loops(k, 1);
    open_loops(k, 1, 1);
    find_rows(k);
    print_whole_step(k, "LANES");
    close_loops(k, 1);
    open_vectors(k, "0");
    save_states(k, "saved_@ + i0 + v * LANES", "state_@[v]", NULL);
    close_loops(k, 2);

    open_partial_vectors(k);
    resume_states(k, "saved_@ + i0", "state_@[0]", "live");
    open_loops(k, 1, 1);
    find_rows(k);
    print_body(k, "i0", "state_@[0]", "live");
    close_loops(k, 1);
    save_states(k, "saved_@ + i0", "state_@[0]", "live");
    close_loops(k, k->loops - 1);
}

void print_kernel(text *out, const program *whole, const stage *part, form shape, int loops)
{
    const block *code = shape == FORM_MERGE ? &part->merge : &part->body;
    int width = width_of(code);
    if (shape == FORM_ALONG && width_of(&part->merge) > width)
        width = width_of(&part->merge);
    kernel k = {.printer = {out, whole, width, {0}}, .out = out, .part = part, .loops = loops};
    survey(&k, code);
    line(out, "enum { LANES = RW_LANES(%d) };", width);
    print_uniforms(&k.printer, code);
    switch (shape) {
    case FORM_MAP: print_map(&k); break;
    case FORM_FINISH:
    case FORM_MERGE: print_dense(&k, code); break;
    case FORM_ALONG: print_along(&k); break;
    case FORM_ACROSS: print_across(&k); break;
    }
}
