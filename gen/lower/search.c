/* Recognising a fold that keeps only the first least or greatest element of a tensor, and its
 * index. */
#include "lower.h"

/* `lower` < `upper`, or a NaN that comes first, makes the element take the state's place. */
typedef struct contest {
    const node *lower, *upper;
} contest;

/* From the test that keeps the state: `a <= b`, and for floats `or best != best`. Else NULLs. */
static contest read_contest(const node *keeps)
{
    const bool floats = keeps->op == OP_OR;
    const node *comparison = floats ? keeps->operands[0] : keeps;
    const bool suits =
        comparison->op == OP_LE && (floats ? find_challenger(comparison, keeps->operands[1]) != NULL
                                           : is_in(comparison->operands[0]->type, INTEGERS));
    return suits ? (contest){comparison->operands[1], comparison->operands[0]} : (contest){0};
}

static bool is_state(const node *value, int port)
{
    return value->op == OP_STATE_A && value->slot == port;
}

/* Whether it stores its own state if `keeps`, and otherwise `fresh`. */
static bool chooses(store update, const node *keeps, const node *fresh)
{
    const node *const *operands = update.value->operands;
    return update.value->op == OP_SELECT && operands[0] == keeps &&
           is_state(operands[1], update.port) && operands[2] == fresh;
}

/* The optimiser makes that a primitive for integers. */
static bool keeps_better(store update, const node *key, bool greatest)
{
    const node *const *operands = update.value->operands;
    return update.value->op == (greatest ? OP_GREATER : OP_LESSER) && is_in(key->type, INTEGERS) &&
           is_state(operands[0], update.port) && operands[1] == key;
}

static bool is_integer(const node *value, uint64_t bits)
{
    return value->op == OP_CONSTANT && is_in(value->type, INTEGERS) && value->value.bits == bits;
}

/* The load whose elements are in the same order as the keys, or NULL. */
static const node *find_elements(const node *key)
{
    const node *const *operands = key->operands;
    const bool widens = key->op == OP_CAST && key->type == I32 &&
                        is_in(operands[0]->type, INTEGERS) &&
                        dtypes[operands[0]->type].size < dtypes[I32].size;
    const bool counts =
        key->op == OP_SELECT && is_integer(operands[1], 1) && is_integer(operands[2], 0);
    const node *elements = widens || counts ? operands[0] : key;
    return elements->op == OP_LOAD ? elements : NULL;
}

static search match(store best, store at)
{
    const node *keeps = at.value->operands[0], *index = at.value->operands[2];
    if (at.value->op != OP_SELECT || index->op != OP_INDEX || !chooses(at, keeps, index))
        return (search){0};
    const contest sides = read_contest(keeps);
    if (!sides.lower)
        return (search){0};
    const bool greatest = is_state(sides.lower, best.port);
    const node *key = greatest ? sides.upper : sides.lower;
    const bool suits = is_state(greatest ? sides.lower : sides.upper, best.port) &&
                       (chooses(best, keeps, key) || keeps_better(best, key, greatest));
    return (search){suits ? find_elements(key) : NULL, greatest};
}

search find_search(const program *whole, const stage *part)
{
    if (!only_folds(whole, part) || part->state_count != 2)
        return (search){0};
    const search found = match(part->body.stores.items[0], part->body.stores.items[1]);
    return found.elements && whole->ports.items[found.elements->slot].contiguous ? found
                                                                                 : (search){0};
}
