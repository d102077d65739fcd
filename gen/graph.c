#include "graph.h"

graph *new_graph(arena *memory)
{
    graph *made = NEW(memory, graph);
    made->memory = memory;
    return made;
}

static bool equal(const node *a, const node *b)
{
    return a->op == b->op && a->type == b->type && a->slot == b->slot && a->level == b->level &&
           a->varies == b->varies && a->along == b->along && a->value.bits == b->value.bits &&
           a->operands[0] == b->operands[0] && a->operands[1] == b->operands[1] &&
           a->operands[2] == b->operands[2];
}

const node *leaf_node(graph *nodes, node wanted)
{
    uint64_t hash = wanted.value.bits + (uint64_t)wanted.slot * 64 + wanted.op;
    for (int i = 0; i < arity_of(&wanted); i++)
        hash = hash * 31 + (uint64_t)wanted.operands[i]->id;
    node **bucket = &nodes->buckets[(hash * 0x9E3779B97F4A7C15U >> 32) % BUCKETS];
    for (const node *known = *bucket; known; known = known->next)
        if (equal(known, &wanted))
            return known;
    node *made = NEW(nodes->memory, node);
    *made = wanted;
    made->id = nodes->nodes.count;
    made->next = *bucket;
    *bucket = made;
    APPEND(nodes->memory, nodes->nodes, made);
    return made;
}

const node *constant_node(graph *nodes, constant value)
{
    return leaf_node(nodes, (node){.op = OP_CONSTANT, .type = value.type, .value = value});
}

static const node *inner_node(graph *nodes, node wanted)
{
    for (int i = 0; i < arity_of(&wanted); i++) {
        wanted.varies |= wanted.operands[i]->varies;
        if (wanted.operands[i]->level > wanted.level)
            wanted.level = wanted.operands[i]->level;
    }
    return leaf_node(nodes, wanted);
}

/* Back ends give bools only logic and select. NULL if the primitive is one of those. */
static const node *as_logic(graph *nodes, opcode op, const node *a, const node *b)
{
    switch (op) {
    case OP_EQ: return make_node(nodes, OP_XOR, make_node(nodes, OP_NOT, a, NULL, NULL), b, NULL);
    case OP_NE: return make_node(nodes, OP_XOR, a, b, NULL);
    case OP_LT: return make_node(nodes, OP_AND, make_node(nodes, OP_NOT, a, NULL, NULL), b, NULL);
    case OP_LE: return make_node(nodes, OP_OR, make_node(nodes, OP_NOT, a, NULL, NULL), b, NULL);
    case OP_LESSER: return make_node(nodes, OP_AND, a, b, NULL);
    case OP_GREATER: return make_node(nodes, OP_OR, a, b, NULL);
    default: return NULL;
    }
}

const node *part_node(graph *nodes, const node *of, int part)
{
    if (!is_in(of->type, COMPLEXES))
        return part ? integer_node(nodes, 0, of->type) : of;
    if (of->op == OP_COMPLEX)
        return of->operands[part];
    return inner_node(nodes, (node){part ? OP_IMAG : OP_REAL, part_of(of->type), .operands = {of}});
}

static const node *complex_node(graph *nodes, const node *const parts[2])
{
    const dtype type = parts[0]->type == F32 ? C64 : C128;
    return inner_node(nodes, (node){OP_COMPLEX, type, .operands = {parts[0], parts[1]}});
}

const node *make_node(graph *nodes, opcode op, const node *a, const node *b, const node *c)
{
    if (op == OP_REAL || op == OP_IMAG)
        return part_node(nodes, a, op == OP_IMAG);
    if (op == OP_COMPLEX)
        return complex_node(nodes, (const node *[]){a, b});
    if (op == OP_SELECT && is_in(c->type, COMPLEXES)) {
        const node *parts[2];
        for (int i = 0; i < 2; i++)
            parts[i] = make_node(nodes, op, a, part_node(nodes, b, i), part_node(nodes, c, i));
        return complex_node(nodes, parts);
    }
    if (is_in(a->type, BITS) && (op == OP_MINIMUM || op == OP_MAXIMUM))
        op = op == OP_MINIMUM ? OP_LESSER : OP_GREATER;
    const node *logic = a->type == BOOL ? as_logic(nodes, op, a, b) : NULL;
    if (logic)
        return logic;

    node wanted = {
        .op = op, .type = compares(op) ? BOOL : (c ? c : a)->type, .operands = {a, b, c}};
    constant operands[3] = {0}, folded;
    bool all_constant = true;
    for (int i = 0; i < arity_of(&wanted); i++) {
        operands[i] = wanted.operands[i]->value;
        all_constant &= wanted.operands[i]->op == OP_CONSTANT;
    }
    if (all_constant && fold_constants(op, operands, &folded))
        return constant_node(nodes, folded);
    return inner_node(nodes, wanted);
}

const node *integer_node(graph *nodes, int64_t integer, dtype type)
{
    const constant value = convert((constant){I64, .integer = integer}, part_of(type));
    return cast_node(nodes, constant_node(nodes, value), type);
}

const node *index_node(graph *nodes, variation axis)
{
    return leaf_node(nodes, (node){OP_INDEX, I64, .varies = axis | BY_RESULT, .along = axis});
}

const node *axis_node(graph *nodes, node wanted)
{
    const node *source = wanted.operands[0], *position = wanted.operands[1];
    if (is_in(source->type, COMPLEXES)) {
        const node *parts[2];
        for (int i = 0; i < 2; i++) {
            wanted.operands[0] = part_node(nodes, source, i);
            parts[i] = axis_node(nodes, wanted);
        }
        return complex_node(nodes, parts);
    }
    wanted.type = wanted.op == OP_POSITION ? I64 : source->type;
    wanted.varies = (source->varies & ~wanted.along) | BY_RESULT;
    wanted.level = source->level;
    if (wanted.op == OP_SMALLEST || wanted.op == OP_LARGEST)
        wanted.varies |= core_axis(wanted.slot);
    if (position) {
        wanted.varies |= position->varies;
        wanted.level = position->level > source->level ? position->level : source->level;
    }
    return leaf_node(nodes, wanted);
}

const node *cast_node(graph *nodes, const node *from, dtype to)
{
    dtype type = computed_as(to);
    if (from->type == to)
        return from;
    if (is_in(from->type, COMPLEXES) || is_in(to, COMPLEXES)) {
        const node *parts[2];
        for (int i = 0; i < 2; i++)
            parts[i] = cast_node(nodes, part_node(nodes, from, i), part_of(to));
        return make_node(nodes, to == BOOL ? OP_OR : OP_COMPLEX, parts[0], parts[1], NULL);
    }
    if (from->op == OP_CONSTANT && type == to)
        return constant_node(nodes, convert(from->value, to));
    if (to == BOOL)
        return make_node(nodes, OP_NE, from, integer_node(nodes, 0, from->type), NULL);
    if (from->type == BOOL)
        return make_node(nodes, OP_SELECT, from, integer_node(nodes, 1, type),
                         integer_node(nodes, 0, type));
    return inner_node(nodes,
                      (node){.op = OP_CAST, .type = type, .slot = (int)to, .operands = {from}});
}

const node *remake_node(graph *nodes, const node *old, const node *const *operands)
{
    if (arity_of(old) == 0)
        return old;
    if (reads_whole_axis(old->op))
        return axis_node(nodes, (node){old->op, .operands = {operands[0], operands[1]},
                                       .slot = old->slot, .along = old->along});
    if (old->op == OP_CAST)
        return cast_node(nodes, operands[0], (dtype)old->slot);
    return make_node(nodes, old->op, operands[0], operands[1], operands[2]);
}

void name_node(graph *nodes, const node *named, const char *name)
{
    if (!named->name)
        nodes->nodes.items[named->id]->name = name;
}

/* ---- Formulas ---- */

const node *field_node(const formula *whole, opcode op, int number)
{
    const field *part = &whole->fields.items[number];
    node leaf = {op, part->type, .slot = number, .varies = part->space};
    if (op == OP_FOLDED)
        leaf.varies &= ~part->along;
    if (op == OP_FOLDED || op == OP_SCANNED)
        leaf.level = part->level;
    return leaf_node(whole->nodes, leaf);
}

usage usage_of(const formula *whole, node_list roots)
{
    arena *memory = whole->nodes->memory;
    int count = whole->nodes->nodes.count;
    usage used = {NEW_ARRAY(memory, int, count), NEW_ARRAY(memory, bool, whole->fields.count),
                  count};
    node_list pending = {0};
    EACH(root, roots)
        APPEND(memory, pending, *root);
    for (int i = 0; i < pending.count; i++) {
        const node *value = pending.items[i];
        if (used.uses[value->id]++)
            continue;
        for (int k = 0; k < arity_of(value); k++)
            APPEND(memory, pending, value->operands[k]);
        if (!reads_field(value->op) || used.fields[value->slot])
            continue;
        used.fields[value->slot] = true;
        const field *part = &whole->fields.items[value->slot];
        APPEND(memory, pending, part->identity);
        APPEND(memory, pending, part->merge);
        APPEND(memory, pending, part->step);
    }
    return used;
}

formula rewrite(const formula *old, rewrite_rule *rule, void *context)
{
    graph *nodes = old->nodes;
    usage used = usage_of(old, old->results);
    const node **fresh = NEW_ARRAY(nodes->memory, const node *, used.node_count);
    for (int id = 0; id < used.node_count; id++) {
        const node *value = nodes->nodes.items[id], *operands[3] = {0};
        if (!used.uses[id])
            continue;
        for (int i = 0; i < arity_of(value); i++)
            operands[i] = fresh[value->operands[i]->id];
        fresh[id] = rule(context, value, operands);
        name_node(nodes, fresh[id], value->name);
    }

    formula made = {.nodes = nodes};
    EACH(result, old->results)
        APPEND(nodes->memory, made.results, fresh[(*result)->id]);
    EACH(each, old->fields) {
        field part = *each;
        bool needed = used.fields[POSITION(each, old->fields)];
        part.lift = NULL;
        part.identity = needed ? fresh[part.identity->id] : NULL;
        part.merge = needed ? fresh[part.merge->id] : NULL;
        part.step = needed ? fresh[part.step->id] : NULL;
        APPEND(nodes->memory, made.fields, part);
    }
    return made;
}
