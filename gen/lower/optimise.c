/* Rewrites that every back end wants. They are made here, once, so that all paths round alike. */
#include "lower.h"

static const node *multiply(graph *nodes, const node *a, const node *b)
{
    return make_node(nodes, OP_MUL, a, b, NULL);
}

/* Up to the fourth power, products are as accurate as pow need be. NULL for other exponents. */
static const node *small_power(graph *nodes, const node *base, const node *exponent)
{
    double power = exponent->op == OP_CONSTANT ? convert(exponent->value, F64).real : 0;
    if (power == 1)
        return base;
    if (power != 2 && power != 3 && power != 4)
        return NULL;
    const node *square = multiply(nodes, base, base);
    return power == 2 ? square : multiply(nodes, square, power == 3 ? base : square);
}

static const node *make_select(graph *nodes, const node *test, const node *yes, const node *no)
{
    if (test->op == OP_CONSTANT || yes == no)
        return test->value.bits ? yes : no;
    if (test->op == OP_NOT)
        return make_select(nodes, test->operands[0], no, yes);
    /* Equal integers are alike, but 0 and -0 are not. */
    const bool orders = test->op == OP_LT || (test->op == OP_LE && is_in(yes->type, INTEGERS));
    if (orders && test->operands[0] == yes && test->operands[1] == no)
        return make_node(nodes, OP_LESSER, yes, no, NULL);
    if (orders && test->operands[0] == no && test->operands[1] == yes)
        return make_node(nodes, OP_GREATER, yes, no, NULL);
    return make_node(nodes, OP_SELECT, test, yes, no);
}

static const node *simple_logic(opcode op, const node *a, const node *b)
{
    const node *known = a->op == OP_CONSTANT ? a : b, *other = known == a ? b : a;
    if (known->op != OP_CONSTANT || known->type != BOOL)
        return NULL;
    return known->value.bits == (op == OP_OR) ? known : other;
}

static const node *simple_cast(graph *nodes, const node *from, dtype to)
{
    if (from->op != OP_SELECT || from->operands[1]->op != OP_CONSTANT ||
        from->operands[2]->op != OP_CONSTANT)
        return NULL;
    return make_node(nodes, OP_SELECT, from->operands[0], cast_node(nodes, from->operands[1], to),
                     cast_node(nodes, from->operands[2], to));
}

/* Whether adding `zero` to x changes no bit. It would change a float that is -0. */
static bool adds_nothing(const node *zero, const node *x)
{
    const bool is_square = x->op == OP_MUL && x->operands[0] == x->operands[1];
    return zero->op == OP_CONSTANT && zero->value.bits == 0 &&
           (is_square || is_in(x->type, INTEGERS));
}

const node *simplify(void *context, const node *old, const node *const *operands)
{
    graph *nodes = context;
    const node *a = operands[0], *b = operands[1], *simpler = NULL;
    if (old->op == OP_POW || old->op == OP_POWER)
        simpler = small_power(nodes, a, b);
    else if (old->op == OP_ADD && adds_nothing(a, b))
        simpler = b;
    else if (old->op == OP_ADD && b->op == OP_NEG && is_in(old->type, FLOATS))
        simpler = make_node(nodes, OP_SUB, a, b->operands[0], NULL);
    else if (old->op == OP_SELECT)
        simpler = make_select(nodes, a, b, operands[2]);
    else if (old->op == OP_AND || old->op == OP_OR)
        simpler = simple_logic(old->op, a, b);
    else if (old->op == OP_CAST)
        simpler = simple_cast(nodes, a, (dtype)old->slot);
    else if (compares(old->op) && a == b && is_in(a->type, INTEGERS))
        simpler =
            constant_node(nodes, (constant){BOOL, .bits = old->op == OP_EQ || old->op == OP_LE});
    return simpler ? simpler : remake_node(nodes, old, operands);
}

typedef struct fusion {
    graph *nodes;
    usage used;
} fusion;

/* A product that is used again must round the same way there, so only a lone one fuses. One that
 * varies less than the sum is computed less often, and stays apart too. */
static const node *fuse_product(void *context, const node *old, const node *const *operands)
{
    const fusion *pass = context;
    bool is_sum = (old->op == OP_ADD || old->op == OP_SUB) && is_in(old->type, FLOATS);
    for (int side = 1; is_sum && side >= 0; side--) {
        const node *product = operands[side], *other = operands[1 - side];
        if (product->op != OP_MUL || pass->used.uses[old->operands[side]->id] != 1 ||
            product->varies != old->varies)
            continue;
        const node *factor = product->operands[0], **negated = side ? &factor : &other;
        if (old->op == OP_SUB)
            *negated = make_node(pass->nodes, OP_NEG, *negated, NULL, NULL);
        return make_node(pass->nodes, OP_MAD, factor, product->operands[1], other);
    }
    return remake_node(pass->nodes, old, operands);
}

formula optimise(const formula *written)
{
    formula simple = rewrite(written, simplify, written->nodes);
    fusion pass = {simple.nodes, usage_of(&simple, simple.results)};
    formula fused = rewrite(&simple, fuse_product, &pass);
    return specialise_exponentials(&fused);
}
