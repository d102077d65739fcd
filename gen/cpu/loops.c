#include "pieces.h"

const char *const form_names[] = {"map",    "map_along", "short_rows", "short_scans",
                                  "finish", "merge",     "along",      "across",
                                  "pairs",  "windows",   "pipeline"};

/* Whether a port is in memory, rather than in the kernel's registers. */
static bool is_in_memory(const kernel *k, int port)
{
    return k->shape != FORM_WINDOWS || k->printer.whole->ports.items[port].kind == PORT_TENSOR;
}

static void widen_lanes(kernel *k, const block *code)
{
    if (width_of(code) > k->printer.width)
        k->printer.width = width_of(code);
}

void survey(kernel *k, const block *code)
{
    widen_lanes(k, code);
    EACH(each, code->nodes) {
        if ((*each)->op == OP_LOAD && is_in_memory(k, (*each)->slot))
            add_number(k->out->memory, &k->loaded, (*each)->slot);
        k->indexes |= (*each)->op == OP_INDEX;
    }
    EACH(each, code->stores)
        if (k->printer.whole->ports.items[each->port].kind != PORT_STATE &&
            is_in_memory(k, each->port))
            APPEND(k->out->memory, k->stored, each->port);
}

/* A step that is known takes no register, and a constant one no vector in memory. */
static const lane_step *find_steps(arena *memory, const program *whole, form shape)
{
    const bool along = shape == FORM_MAP_ALONG || shape == FORM_ALONG || shape == FORM_PIPELINE;
    lane_step *steps = NEW_ARRAY(memory, lane_step, whole->ports.count);
    EACH(each, whole->ports) {
        lane_step *step = &steps[POSITION(each, whole->ports)];
        if (each->kind != PORT_TENSOR)
            *step = along && is_per_result(each) ? CONSTANT : CONTIGUOUS;
        else if (shape == FORM_PIPELINE)
            *step = CONTIGUOUS;
        else if (shape == FORM_PAIRS)
            *step = each->shared ? CONSTANT : CONTIGUOUS;
        else
            *step = each->contiguous && shape != FORM_WINDOWS ? CONTIGUOUS : EITHER;
    }
    return steps;
}

static void print_dense_vector(kernel *k, const block *code, const char *live)
{
    access where = {.load = "data_@ + i0",
                    .store = "data_@ + i0",
                    .live = live,
                    .state_a = "data_@ + i0",
                    .state_b = "data_@ + tile->second_state + i0"};
    EACH(port, k->stored)
        if (k->printer.whole->ports.items[*port].kind == PORT_TENSOR)
            print_prefetch(k, *port, "data_@ + i0", "LANES * sizeof($)");
    print_block(&k->printer, code, where, true);
    close_loops(k, 1);
}

static void print_dense(kernel *k, const block *code)
{
    declare_tile(k, 1, false);
    for (int i = 0; code == &k->part->merge && i < k->part->state_count; i++)
        declare_port(k, k->part->first_state + i, false, 0, 0);
    line(k->out, "int64_t i0 = 0;");
    if (is_cheap(code)) {
        open_whole_vectors(k);
        print_dense_vector(k, code, NULL);
    }
    open_partial_vectors(k);
    print_dense_vector(k, code, "live");
}

int_list print_kernel(text *out, const program *whole, const stage *part, form shape, int loops,
                      naming names)
{
    const block *code = shape == FORM_MERGE ? &part->merge : &part->body;
    const bool scans = part->kind == STAGE_SCAN && shape != FORM_MERGE;
    int_list used = {0};
    kernel k = {{out, whole, 1, {0}, names, &used, find_steps(out->memory, whole, shape)},
                out,
                part,
                shape,
                .loops = loops};
    survey(&k, code);
    if (shape == FORM_ALONG || scans)
        widen_lanes(&k, &part->merge);
    if (scans)
        survey(&k, &part->emit);
    for (int s = 1; shape == FORM_WINDOWS && s < whole->stages.count; s++)
        survey(&k, &whole->stages.items[s].body);
    line(out, "enum { LANES = RW_LANES(%d) };", k.printer.width);
    print_uniforms(&k.printer, code);
    switch (shape) {
    case FORM_MAP:
    case FORM_MAP_ALONG: print_map(&k); break;
    case FORM_SHORT_ROWS: print_short_rows(&k); break;
    case FORM_SHORT_SCANS: print_short_scans(&k); break;
    case FORM_FINISH:
    case FORM_MERGE: print_dense(&k, code); break;
    case FORM_ALONG: (scans ? print_scan_along : print_along)(&k); break;
    case FORM_ACROSS:
    case FORM_PAIRS: (is_like_product(&k) ? print_product : print_across)(&k); break;
    case FORM_WINDOWS: print_windows(&k); break;
    case FORM_PIPELINE: print_pipeline(&k); break;
    }
    return used;
}
