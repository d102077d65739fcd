/* Cutting a formula into stages. Pass n folds the fields of level n, and a last pass writes the
 * full results, running any scans as it goes. Before a pass, a finish stage puts the reduced values
 * that it needs in buffers. */
#include "lower.h"

/* A value that costs this much is cheaper to store and load than to compute again. */
enum { COSTLY = 8 };

typedef struct scheduler {
    arena *memory;
    const formula *source;
    bool keep_costly;
    program made;
    int *state_ports; /* by field */
    /* By the id of a source node: */
    int *buffers;               /* the port that holds it, or 0 */
    int *first_pass;            /* 1 + the stage that first computed it, or 0 */
    const node **in_first_pass; /* what it became there */
} scheduler;

/* Translates source nodes into the nodes of one block. */
typedef struct translator {
    scheduler *s;
    const node **done;
    struct translator *finish; /* for a pass: the finish stage before it */
    block *code;
} translator;

static translator start_block(scheduler *s, block *code, translator *finish)
{
    int count = s->source->nodes->nodes.count;
    return (translator){s, NEW_ARRAY(s->memory, const node *, count), finish, code};
}

static int add_port(scheduler *s, const char *wanted, port_kind kind, dtype type)
{
    int number = s->made.ports.count;
    for (int i = 0; i < number; i++) {
        if (same(s->made.ports.items[i].name, wanted)) {
            wanted = format(s->memory, "%s_%d", wanted, number);
            i = -1;
        }
    }
    APPEND(s->memory, s->made.ports, (port){.name = wanted, .kind = kind, .type = type});
    return number;
}

static const node *port_leaf(const scheduler *s, opcode op, int number, const node *stood_for)
{
    node leaf = {op, stood_for->type, .slot = number, .varies = stood_for->varies};
    return leaf_node(s->source->nodes, leaf);
}

static void add_buffer(scheduler *s, const node *value, port_kind kind, block *writer,
                       const node *translated)
{
    int number = add_port(s, value->name ? value->name : "value", kind, value->type);
    s->buffers[value->id] = number;
    APPEND(s->memory, writer->stores, (store){number, translated});
}

/* What recomputing a full value would cost, counted no further than `enough`. */
static int cost_to_recompute(const scheduler *s, const node *value, int enough)
{
    if (!is_full(value) || s->buffers[value->id])
        return 0;
    int cost = primitives[value->op].cost;
    for (int i = 0; i < arity_of(value) && cost < enough; i++)
        cost += cost_to_recompute(s, value->operands[i], enough - cost);
    return cost;
}

static const node *translate(translator *t, const node *value);

/* Gives a value a buffer if a pass must, or had better, get it from an earlier stage. */
static void consider_buffer(const translator *t, const node *value)
{
    scheduler *s = t->s;
    if (!t->finish || s->buffers[value->id])
        return;
    int earlier = s->first_pass[value->id];
    if (value->varies == BY_RESULT && value->op != OP_FOLDED)
        add_buffer(s, value, PORT_REDUCED, t->finish->code, translate(t->finish, value));
    else if (s->keep_costly && earlier && cost_to_recompute(s, value, COSTLY) >= COSTLY)
        add_buffer(s, value, PORT_FULL, &s->made.stages.items[earlier - 1].body,
                   s->in_first_pass[value->id]);
}

static const node *translate_afresh(translator *t, const node *value)
{
    scheduler *s = t->s;
    consider_buffer(t, value);
    if (t->finish && s->buffers[value->id])
        return port_leaf(s, OP_LOAD, s->buffers[value->id], value);
    if (value->op == OP_FOLDED)
        return port_leaf(s, OP_LOAD, s->state_ports[value->slot], value);
    if (reads_field(value->op))
        return port_leaf(s, value->op == OP_STATE_B ? OP_STATE_B : OP_STATE_A,
                         s->state_ports[value->slot], value);
    const node *operands[3] = {0};
    for (int i = 0; i < arity_of(value); i++)
        operands[i] = translate(t, value->operands[i]);
    return remake_node(s->source->nodes, value, operands);
}

static const node *translate(translator *t, const node *value)
{
    if (!t->done[value->id]) {
        t->done[value->id] = translate_afresh(t, value);
        name_node(t->s->source->nodes, t->done[value->id], value->name);
    }
    return t->done[value->id];
}

static void add_store(translator *t, int number, const node *value)
{
    APPEND(t->s->memory, t->code->stores, (store){number, translate(t, value)});
}

static void add_results(translator *t, const op *whole, bool reduced)
{
    EACH(result, t->s->source->results) {
        int number = whole->input_count + POSITION(result, t->s->source->results);
        if (whole->tensors.items[number].reduced == reduced)
            add_store(t, number, *result);
    }
}

/* The level of the pass that folds a field, or -1 if none does. Scans run in the last pass. */
static int pass_of(const field *part)
{
    return !part->step ? -1 : part->scans ? 0 : part->level;
}

static void add_fields(translator *step, stage *fold, int level)
{
    scheduler *s = step->s;
    fold->first_state = s->made.ports.count;
    EACH(part, s->source->fields)
        if (pass_of(part) == level)
            s->state_ports[POSITION(part, s->source->fields)] =
                add_port(s, part->name, PORT_STATE, part->type);
    fold->state_count = s->made.ports.count - fold->first_state;

    translator identity = start_block(s, &fold->identity, NULL);
    translator merge = start_block(s, &fold->merge, NULL);
    EACH(part, s->source->fields) {
        if (pass_of(part) != level)
            continue;
        int number = s->state_ports[POSITION(part, s->source->fields)];
        add_store(&identity, number, part->identity);
        add_store(&merge, number, part->merge);
        add_store(step, number, part->step);
    }
}

/* Adds the fold of one level, or with level 0 the last pass; and the finish stage before it. */
static void add_pass(scheduler *s, const op *whole, int level, int source_nodes)
{
    stage before = {.kind = STAGE_FINISH}, pass = {.kind = level ? STAGE_FOLD : STAGE_MAP};
    translator finish = start_block(s, &before.body, NULL);
    translator body = start_block(s, &pass.body, &finish);
    add_fields(&body, &pass, level);
    if (!level) {
        pass.kind = pass.state_count ? STAGE_SCAN : STAGE_MAP;
        body.code = pass.state_count ? &pass.emit : &pass.body;
        add_results(&finish, whole, true);
        add_results(&body, whole, false);
    }
    if (before.body.stores.count)
        APPEND(s->memory, s->made.stages, before);
    if (!pass.body.stores.count)
        return;
    APPEND(s->memory, s->made.stages, pass);
    for (int id = 0; id < source_nodes; id++) {
        if (body.done[id] && !s->first_pass[id]) {
            s->first_pass[id] = s->made.stages.count;
            s->in_first_pass[id] = body.done[id];
        }
    }
}

static void list_node(arena *memory, block *code, bool *listed, const node *value)
{
    if (listed[value->id])
        return;
    listed[value->id] = true;
    for (int i = 0; i < arity_of(value); i++)
        list_node(memory, code, listed, value->operands[i]);
    APPEND(memory, code->nodes, value);
}

void list_nodes(arena *memory, block *code)
{
    int last = 0;
    EACH(each, code->stores)
        last = each->value->id > last ? each->value->id : last;
    bool *listed = NEW_ARRAY(memory, bool, last + 1);
    EACH(each, code->stores)
        list_node(memory, code, listed, each->value);
}

program schedule(const op *whole, const variant *typed, const formula *optimised, bool keep_costly)
{
    arena *memory = optimised->nodes->memory;
    int count = optimised->nodes->nodes.count, levels = 0;
    scheduler s = {.memory = memory,
                   .source = optimised,
                   .keep_costly = keep_costly,
                   .state_ports = NEW_ARRAY(memory, int, optimised->fields.count),
                   .buffers = NEW_ARRAY(memory, int, count),
                   .first_pass = NEW_ARRAY(memory, int, count),
                   .in_first_pass = NEW_ARRAY(memory, const node *, count)};
    EACH(each, whole->tensors)
        add_port(&s, each->name, PORT_TENSOR, typed->dtypes.items[POSITION(each, whole->tensors)]);
    for (int t = 0; t < whole->input_count; t++)
        s.made.ports.items[t].shared = whole->shared >> t & 1;
    /* A lone input is stretched only if it is a view with a stride of 0. */
    s.made.ports.items[0].contiguous = whole->input_count == 1;
    EACH(part, optimised->fields)
        levels = pass_of(part) > levels ? pass_of(part) : levels;
    for (int level = 1; level <= levels; level++)
        add_pass(&s, whole, level, count);
    add_pass(&s, whole, 0, count);
    EACH(each, s.made.stages) {
        list_nodes(memory, &each->body);
        list_nodes(memory, &each->identity);
        list_nodes(memory, &each->merge);
        list_nodes(memory, &each->emit);
        find_hopeful_step(optimised->nodes, &s.made, each);
    }
    return s.made;
}
