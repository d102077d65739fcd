/* Sums of an exponential times several factors, as in the gradient of a narrow Gaussian. Each
 * product of a tiny one may be subnormal, which some cores take thirty times as long over. So a
 * back end may lift the exponential by a power of two, and lower the last factor by as much. */
#include "lower.h"

typedef struct survey {
    graph *nodes;
    usage used;
    int *summed; /* by node id: how many steps add it, times a last factor, to their state */
} survey;

static bool adds_product(const node *step)
{
    return step->op == OP_MAD && step->operands[2]->op == OP_STATE_A;
}

static bool is_exponential(const node *value)
{
    return is_call_of(value, "exp") || is_call_of(value, "exp2");
}

/* Which operand of a product leads to an exponential, by way of products with no other use; or -1.
 */
static int find_side(const survey *pass, const node *product)
{
    for (int side = 0; (product->op == OP_MUL || product->op == OP_NEG) && side < arity_of(product);
         side++) {
        const node *factor = product->operands[side];
        if (factor->varies == product->varies &&
            (is_exponential(factor) ||
             (pass->used.uses[factor->id] == 1 && find_side(pass, factor) >= 0)))
            return side;
    }
    return -1;
}

static const node *find_exponential(const survey *pass, const node *product)
{
    return is_exponential(product)
               ? product
               : find_exponential(pass, product->operands[find_side(pass, product)]);
}

/* The product with something else in its exponential's place. NULL stands for 1. */
static const node *substitute(const survey *pass, const node *product, const node *instead)
{
    if (is_exponential(product))
        return instead;
    const int side = find_side(pass, product);
    const node *operands[3] = {product->operands[0], product->operands[1]};
    operands[side] = substitute(pass, operands[side], instead);
    return operands[side] ? remake_node(pass->nodes, product, operands) : operands[1 - side];
}

static const node *lift(void *context, const node *old, const node *const *operands)
{
    const survey *pass = context;
    for (int side = 0; adds_product(old) && side < 2; side++) {
        const node *product = old->operands[side];
        if (!is_full(product) || find_side(pass, product) < 0 ||
            pass->summed[product->id] != pass->used.uses[product->id])
            continue;
        const node *found = find_exponential(pass, product), *x = found->operands[0];
        const node *factor = substitute(pass, product, NULL);
        if (!factor)
            continue;
        const bool binary = is_call_of(found, "exp2");
        const node *lifted =
            make_node(pass->nodes, binary ? OP_LIFTED_EXP2 : OP_LIFTED_EXP, x, factor, NULL);
        const node *lowered = make_node(pass->nodes, binary ? OP_LOWERED_EXP2 : OP_LOWERED_EXP, x,
                                        factor, operands[1 - side]);
        return make_node(pass->nodes, OP_MAD, substitute(pass, product, lifted), lowered,
                         operands[2]);
    }
    return remake_node(pass->nodes, old, operands);
}

formula lift_exponentials(const formula *fused)
{
    survey pass = {fused->nodes, usage_of(fused, fused->results), NULL};
    pass.summed = NEW_ARRAY(pass.nodes->memory, int, pass.used.node_count);
    for (int id = 0; id < pass.used.node_count; id++) {
        const node *step = pass.nodes->nodes.items[id];
        if (pass.used.uses[id] && adds_product(step) && step->operands[0] != step->operands[1]) {
            pass.summed[step->operands[0]->id]++;
            pass.summed[step->operands[1]->id]++;
        }
    }
    return rewrite(fused, lift, &pass);
}
