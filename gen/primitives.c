#include "primitives.h"

#include <math.h>

#define LEAF(name)                                      \
    {                                                   \
        name, NULL, 0, EVERY_DTYPE, 0, NULL, NULL, NULL \
    }
#define PLAIN(name, spelling, arity, takes, cost, mismatch)      \
    {                                                            \
        name, spelling, arity, takes, cost, mismatch, NULL, NULL \
    }
#define OF_ONE(function, cost)                                      \
    {                                                               \
#function, #function, 1, FLOATS, cost, NULL, function, NULL \
    }
#define OF_TWO(function, cost)                                      \
    {                                                               \
#function, #function, 2, FLOATS, cost, NULL, NULL, function \
    }

/* clang-format off */
const primitive primitives[] = {
    [OP_CONSTANT] = LEAF("constant"),
    [OP_LOAD]     = LEAF("load"),
    [OP_PARAM]    = LEAF("param"),
    [OP_COUNT]    = LEAF("count"),
    [OP_INDEX]    = LEAF("index"),
    [OP_STATE_A]  = LEAF("state_a"),
    [OP_STATE_B]  = LEAF("state_b"),
    [OP_FOLDED]   = LEAF("folded"),
    [OP_SCANNED]  = LEAF("scanned"),
    [OP_PICK]     = PLAIN("pick",     NULL,        2, EVERY_DTYPE, 1, NULL),
    [OP_NTH]      = PLAIN("nth",      "nth",       2, REALS,       1, NULL),
    [OP_SMALLEST] = PLAIN("smallest", "smallest",  1, REALS,       1, NULL),
    [OP_LARGEST]  = PLAIN("largest",  "largest",   1, REALS,       1, NULL),
    [OP_POSITION] = PLAIN("position", NULL,        1, REALS,       1, NULL),
    [OP_REAL]     = PLAIN("real",     "real",      1, COMPLEXES,   1, NULL),
    [OP_IMAG]     = PLAIN("imag",     "imag",      1, COMPLEXES,   1, NULL),
    [OP_COMPLEX]  = PLAIN("complex",  "complex",   2, FLOATS,      2, NULL),
    [OP_DETACH]   = PLAIN("detach",   "detach",    1, REALS,       0, NULL),
    [OP_CAST]     = PLAIN("cast",     NULL,        1, NUMBERS,     1, NULL),
    [OP_SELECT]   = PLAIN("select",   "if",        3, EVERY_DTYPE, 1, "choose between $1 and $2"),
    [OP_EQ]       = PLAIN("eq",       "_equal",    2, REALS,       1, "compare $1 with $2"),
    [OP_NE]       = PLAIN("ne",       "_unequal",  2, REALS,       1, "compare $1 with $2"),
    [OP_LT]       = PLAIN("lt",       "<",         2, REALS,       1, "compare $1 with $2"),
    [OP_LE]       = PLAIN("le",       "<=",        2, REALS,       1, "compare $1 with $2"),
    [OP_ADD]      = PLAIN("add",      "_add",      2, NUMBERS,     1, "add $1 and $2"),
    [OP_SUB]      = PLAIN("sub",      "_subtract", 2, NUMBERS,     1, "subtract $2 from $1"),
    [OP_MUL]      = PLAIN("mul",      "_multiply", 2, NUMBERS,     1, "multiply $1 by $2"),
    [OP_DIV]      = PLAIN("div",      "_divide",   2, FLOATS,      DIVISION, "divide $1 by $2"),
    [OP_NEG]      = PLAIN("neg",      "_negate",   1, NUMBERS,     1, NULL),
    [OP_AND]      = PLAIN("and",      "&",         2, BITS,        1, NULL),
    [OP_OR]       = PLAIN("or",       "|",         2, BITS,        1, NULL),
    [OP_XOR]      = PLAIN("xor",      "^",         2, BITS,        1, NULL),
    [OP_NOT]      = PLAIN("not",      "~",         1, BITS,        1, NULL),
    [OP_SHL]      = PLAIN("shl",      "<<",        2, INTEGERS,    3, "shift $1 by $2"),
    [OP_SHR]      = PLAIN("shr",      ">>",        2, INTEGERS,    3, "shift $1 by $2"),
    [OP_QUOTIENT] = PLAIN("quotient", "_quotient", 2, INTEGERS,    4 * DIVISION, NULL),
    [OP_POWER]    = PLAIN("power",    "_power",    2, INTEGERS,    4 * DIVISION, NULL),
    [OP_POW]      = OF_TWO(pow, LIBM),
    [OP_MINIMUM]  = PLAIN("minimum",  "minimum",   2, REALS,       3, NULL),
    [OP_MAXIMUM]  = PLAIN("maximum",  "maximum",   2, REALS,       3, NULL),
    [OP_LESSER]   = PLAIN("lesser",   NULL,        2, NUMBERS,     1, NULL),
    [OP_GREATER]  = PLAIN("greater",  NULL,        2, NUMBERS,     1, NULL),
    [OP_FMA]      = PLAIN("fma",      "fma",       3, FLOATS,      1, NULL),
    [OP_MAD]      = PLAIN("mad",      NULL,        3, FLOATS,      1, NULL),
    [OP_MAD_EXP]  = PLAIN("mad_exp",  NULL,        3, FLOATS,      POLYNOMIAL, NULL),
    [OP_MAD_EXP2] = PLAIN("mad_exp2", NULL,        3, FLOATS,      POLYNOMIAL, NULL),
    [OP_DECAY]    = PLAIN("decay",    NULL,        1, FLOATS,      POLYNOMIAL, NULL),
    [OP_MAD_DECAY]     = PLAIN("mad_decay",     NULL, 3, FLOATS,   POLYNOMIAL, NULL),
    [OP_MAD_MODEST_EXP]  = PLAIN("mad_modest_exp",  NULL, 3, FLOATS, POLYNOMIAL, NULL),
    [OP_MAD_MODEST_EXP2] = PLAIN("mad_modest_exp2", NULL, 3, FLOATS, POLYNOMIAL, NULL),
    [OP_ONE_PLUS_EXP]  = PLAIN("one_plus_exp",  NULL, 1, FLOATS,   POLYNOMIAL, NULL),
    [OP_ONE_PLUS_EXP2] = PLAIN("one_plus_exp2", NULL, 1, FLOATS,   POLYNOMIAL, NULL),

    {"abs",   "abs",    1, FLOATS, 1, NULL, fabs, NULL},
    {"round", "_round", 1, FLOATS, 2, NULL, nearbyint, NULL},
    {"floor", "_floor", 1, FLOATS, 2, NULL, floor, NULL},
    {"ceil",  "_ceil",  1, FLOATS, 2, NULL, ceil, NULL},
    {"trunc", "_trunc", 1, FLOATS, 2, NULL, trunc, NULL},
    PLAIN("nextafter", "nextafter", 2, FLOATS, DIVISION, NULL),
    OF_TWO(copysign, 2), OF_ONE(sqrt, DIVISION),
    OF_ONE(exp, POLYNOMIAL), OF_ONE(log, 2 * POLYNOMIAL), OF_ONE(tanh, 2 * POLYNOMIAL),
    OF_ONE(exp2, POLYNOMIAL), OF_ONE(expm1, 2 * POLYNOMIAL), OF_ONE(log2, LONG), OF_ONE(log10, LONG),
    OF_ONE(log1p, LONG), OF_ONE(cbrt, LONG), OF_ONE(erf, 2 * POLYNOMIAL), OF_ONE(erfc, 2 * POLYNOMIAL),
    OF_ONE(sin, LONG), OF_ONE(cos, LONG), OF_ONE(tan, LONG),
    OF_ONE(asin, LONG), OF_ONE(acos, LONG), OF_ONE(atan, LONG),
    OF_ONE(sinh, LONG), OF_ONE(cosh, LONG),
    OF_ONE(asinh, LONG), OF_ONE(acosh, LONG), OF_ONE(atanh, LONG),
    OF_TWO(fmod, LONG), OF_TWO(atan2, LONG), OF_TWO(hypot, LONG),
};
/* clang-format on */

const int primitive_count = LENGTH(primitives);

const primitive *find_primitive(const char *spelling)
{
    for (int i = 0; i < primitive_count; i++)
        if (primitives[i].spelling && same(primitives[i].spelling, spelling))
            return &primitives[i];
    return NULL;
}

/* ---- Folding ---- */

static bool is_less(constant a, constant b)
{
    return is_in(a.type, FLOATS) ? a.real < b.real
           : a.type == U64       ? a.bits < b.bits
                                 : a.integer < b.integer;
}

static bool fold_comparison(opcode op, constant a, constant b)
{
    bool equal = is_in(a.type, FLOATS) ? a.real == b.real : a.bits == b.bits;
    return op == OP_EQ ? equal : op == OP_NE ? !equal : is_less(a, b) || (op == OP_LE && equal);
}

static uint64_t integer_power(uint64_t base, uint64_t exponent)
{
    uint64_t power = 1;
    for (; exponent; exponent >>= 1, base *= base)
        power *= exponent & 1 ? base : 1;
    return power;
}

static uint64_t quotient(constant a, constant b)
{
    if (b.bits == 0)
        return 0;
    if (a.type == U64)
        return a.bits / b.bits;
    if (b.integer == -1)
        return -a.bits;
    const bool overshoots = a.integer % b.integer != 0 && (a.integer < 0) != (b.integer < 0);
    return (uint64_t)(a.integer / b.integer - overshoots);
}

/* The result is yet to be wrapped to the operands' width. */
static uint64_t fold_integers(opcode op, constant a, constant b)
{
    uint64_t sign = a.type != U64 && a.integer < 0 ? UINT64_MAX : 0;
    switch (op) {
    case OP_ADD: return a.bits + b.bits;
    case OP_SUB: return a.bits - b.bits;
    case OP_MUL: return a.bits * b.bits;
    case OP_NEG: return -a.bits;
    case OP_AND: return a.bits & b.bits;
    case OP_OR: return a.bits | b.bits;
    case OP_XOR: return a.bits ^ b.bits;
    case OP_NOT: return a.type == BOOL ? !a.bits : ~a.bits;
    case OP_SHL: return b.bits < 64 ? a.bits << b.bits : 0;
    case OP_SHR: return b.bits < 64 ? ((a.bits ^ sign) >> b.bits) ^ sign : sign;
    case OP_QUOTIENT: return quotient(a, b);
    case OP_POWER: return integer_power(a.bits, b.bits);
    case OP_LESSER: return is_less(a, b) ? a.bits : b.bits;
    default: return is_less(b, a) ? a.bits : b.bits;
    }
}

static bool fold_floats(opcode op, double a, double b, double *result)
{
    switch (op) {
    case OP_ADD: return *result = a + b, true;
    case OP_SUB: return *result = a - b, true;
    case OP_MUL: return *result = a * b, true;
    case OP_DIV: return *result = a / b, true;
    case OP_NEG: return *result = -a, true;
    default: break;
    }
    if (primitives[op].of_one)
        *result = primitives[op].of_one(a);
    if (primitives[op].of_two)
        *result = primitives[op].of_two(a, b);
    return primitives[op].of_one || primitives[op].of_two;
}

bool fold_constants(opcode op, const constant *operands, constant *result)
{
    constant a = operands[0], b = operands[primitives[op].arity > 1];
    if (op == OP_SELECT) {
        *result = operands[a.bits ? 1 : 2];
    } else if (compares(op)) {
        *result = (constant){BOOL, .bits = fold_comparison(op, a, b)};
    } else if (is_in(a.type, BITS)) {
        *result = convert((constant){I64, .bits = fold_integers(op, a, b)}, a.type);
    } else {
        double real;
        if (!fold_floats(op, a.real, b.real, &real))
            return false;
        *result = convert((constant){F64, .real = real}, a.type);
    }
    return true;
}
