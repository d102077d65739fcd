/* Keeping a core busy through a long chain of operations, each of which waits for the last. */
#include "pieces.h"

static const node *find_polynomial(const block *code)
{
    EACH(each, code->nodes) {
        const int cost = (*each)->varies ? primitives[(*each)->op].cost : 0;
        if (cost == POLYNOMIAL || cost == 2 * POLYNOMIAL)
            return *each;
    }
    return NULL;
}

bool has_long_chain(const block *code)
{
    return find_polynomial(code);
}

static void store_held(kernel *k, int port, const char *gap, bool may_stream)
{
    const printer *p = &k->printer;
    if (may_stream && p->whole->ports.items[port].type == BOOL) {
        port_line(k, port, "rw_stream_%(row_@ + i0, held_@, VECTORS, stream);");
        return;
    }
    const char *address = store_address(k, gap);
    open_vectors(k, "0");
    if (may_stream)
        print_stream(p, port, address, fill_in(p, "held_@[v]", port));
    else
        print_store(p, port, address, fill_in(p, "held_@[v]", port), NULL);
    close_loops(k, 1);
}

void print_overlapped(kernel *k, const char *gap, const char *state)
{
    access where = access_at(k, &k->part->body, gap, state, NULL);
    where.held = "held_@[v]";
    EACH(port, k->stored)
        port_line(k, *port, "rw_% held_@[VECTORS];");
    open_vectors(k, "0");
    print_block(&k->printer, &k->part->body, where, false);
    close_loops(k, 1);
    EACH(port, k->stored)
        store_held(k, *port, gap, where.may_stream && port == k->stored.items);
}

static bool is_worth_a_loop(const block *code)
{
    enum { LEAST_COST = 6 };
    return !has_node(code, OP_STATE_A) && cost_of(code) >= LEAST_COST;
}

/* A core overlaps only the chains that its scheduler has room for. Two loops have shorter ones. */
void print_early_loop(kernel *k)
{
    const node *polynomial = find_polynomial(&k->part->body);
    if (!polynomial)
        return;
    /* The array stands in for a state. */
    block code = {0};
    APPEND(k->out->memory, code.stores, (store){k->part->first_state, polynomial->operands[0]});
    list_nodes(k->out->memory, &code);
    if (!is_worth_a_loop(&code))
        return;
    kernel first = {k->printer,           k->out, k->part, k->shape, .loops = k->loops,
                    .from_i0 = k->from_i0};
    survey(&first, &code);
    k->early = polynomial->operands[0];
    line(k->out, "rw_%s early[RW_PAIRED_ROWS][VECTORS];", vector_type(&k->printer, k->early->type));
    line(k->out, "if (RW_CUTS_CHAINS) {");
    open_rows(&first);
    open_vectors(k, "0");
    print_at(&first, &code, "LANES", "early[i1][v]", NULL);
    close_loops(k, 3);
}
