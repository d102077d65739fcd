/* Exponentials that a back end can compute faster if it knows how they are used. */
#include "lower.h"

typedef struct survey {
    const formula *old;
    usage used;
} survey;

static bool is_constant(const node *value, double real)
{
    return value->op == OP_CONSTANT && value->value.real == real;
}

static const node *negated(const node *value)
{
    return value->op == OP_NEG ? value->operands[0] : NULL;
}

/* What a clause compares its field's state with, if it keeps the greater or else the lesser. A NaN
 * must stay or be passed over, and never drop what came before it. */
static const node *find_rival(const node *clause, int slot, bool greater)
{
    const bool symmetric = clause->op == (greater ? OP_MAXIMUM : OP_MINIMUM);
    if (!symmetric && clause->op != (greater ? OP_GREATER : OP_LESSER))
        return NULL;
    for (int side = !symmetric; side < 2; side++)
        if (clause->operands[side]->op == OP_STATE_A && clause->operands[side]->slot == slot)
            return clause->operands[1 - side];
    return NULL;
}

/* The value of which this is the greatest, or else the least, in its line. */
static const node *find_elements(const formula *whole, const node *extreme, bool greatest)
{
    if (!extreme || extreme->op != OP_FOLDED)
        return NULL;
    const field *part = &whole->fields.items[extreme->slot];
    const node *later = find_rival(part->merge, extreme->slot, greatest);
    const bool merges = later && later->op == OP_STATE_B && later->slot == extreme->slot;
    return merges ? find_rival(part->step, extreme->slot, greatest) : NULL;
}

/* It may still be NaN. */
static bool is_never_positive(const formula *whole, const node *value)
{
    const node *a = value->operands[0], *b = value->operands[1];
    switch (value->op) {
    case OP_NEG: return is_call_of(a, "abs");
    case OP_SELECT:
        return a->op == OP_LT && a->operands[0] == b && is_constant(a->operands[1], 0) &&
               negated(value->operands[2]) == b;
    case OP_SUB: {
        const node *mirrored = find_elements(whole, negated(b), false);
        return find_elements(whole, b, true) == a || (mirrored && negated(mirrored) == a);
    }
    default: return false;
    }
}

/* The primitives that take in each kind of exponential. */
typedef struct fusions {
    opcode in_sum, plus_one;
} fusions;

static const fusions *find_fusions(const node *term)
{
    static const fusions of_exp = {OP_MAD_EXP, OP_ONE_PLUS_EXP},
                         of_exp2 = {OP_MAD_EXP2, OP_ONE_PLUS_EXP2},
                         of_decay = {OP_MAD_DECAY, OP_ONE_PLUS_EXP};
    return is_call_of(term, "exp")    ? &of_exp
           : is_call_of(term, "exp2") ? &of_exp2
           : term->op == OP_DECAY     ? &of_decay
                                      : NULL;
}

/* A sum of exponentials, weighted or not, often has subnormal terms, which some cores take thirty
 * times as long over. And an exponential needs fewer operations if it cannot overflow, or if 1
 * swamps its small values. */
static const node *specialise(void *context, const node *old, const node *const *operands)
{
    const survey *pass = context;
    graph *nodes = pass->old->nodes;
    if (is_call_of(old, "exp") && is_never_positive(pass->old, old->operands[0]))
        return make_node(nodes, OP_DECAY, operands[0], NULL, NULL);
    const bool weighted = old->op == OP_MAD;
    for (int side = 0; (weighted || old->op == OP_ADD) && side < 2; side++) {
        const node *term = operands[side], *other = operands[1 - side];
        const node *sum = weighted ? operands[2] : other;
        const fusions *fused = find_fusions(term);
        if (!fused || !is_full(term) || pass->used.uses[old->operands[side]->id] != 1)
            continue;
        if (!weighted && is_constant(sum, 1))
            return make_node(nodes, fused->plus_one, term->operands[0], NULL, NULL);
        if (sum->op == OP_STATE_A)
            return make_node(
                nodes, fused->in_sum, term->operands[0],
                weighted ? other : constant_node(nodes, (constant){old->type, .real = 1}), sum);
    }
    return remake_node(nodes, old, operands);
}

formula specialise_exponentials(const formula *fused)
{
    return rewrite(fused, specialise, &(survey){fused, usage_of(fused, fused->results)});
}
