/* Python's scalars. They are weak, as in NumPy 2: one takes the dtype of the arrays that it is
 * promoted with, unless it is of a higher kind than they. */
#include "extension.h"

typedef enum kind { NO_KIND, BOOLEAN, INTEGER, REAL, COMPLEX } kind;

static kind kind_of_dtype(rw_dtype dtype)
{
    return dtype == RW_BOOL ? BOOLEAN : dtype < RW_F16 ? INTEGER : dtype < RW_C64 ? REAL : COMPLEX;
}

/* Not a subclass of float or complex, since NumPy's own are, and they are not weak. */
static kind kind_of(PyObject *object)
{
    return PyFloat_CheckExact(object)     ? REAL
           : PyBool_Check(object)         ? BOOLEAN
           : PyLong_Check(object)         ? INTEGER
           : PyComplex_CheckExact(object) ? COMPLEX
                                          : NO_KIND;
}

bool is_python_scalar(PyObject *object)
{
    return kind_of(object) != NO_KIND;
}

static rw_dtype widest_dtype(PyObject *scalar)
{
    static const rw_dtype by_kind[] = {RW_NO_DTYPE, RW_BOOL, RW_I64, RW_F64, RW_C128};
    int overflow = 0;
    if (kind_of(scalar) == INTEGER)
        PyLong_AsLongLongAndOverflow(scalar, &overflow);
    return overflow > 0 ? RW_U64 : by_kind[kind_of(scalar)];
}

static bool is_scalar(const call *own, int t)
{
    return own->scalars >> t & 1;
}

static bool meets_an_array(const call *own, int scalar, kind lowest)
{
    const rw_input_info *inputs = own->op->inputs;
    for (int t = 0; t < own->op->input_count; t++)
        if (!is_scalar(own, t) && inputs[t].group == inputs[scalar].group &&
            kind_of_dtype(own->operands[t].tensor.dtype) >= lowest)
            return true;
    return false;
}

/* A weak scalar counts as a bool, which changes no promotion; a complex one leaves floats their
 * precision. Any other has the dtype that
 * `model` has for it, if that is of a high enough kind, and else the widest of its own kind. */
static const rw_variant *promote(const call *own, bool weak, const rw_variant *model)
{
    rw_dtype dtypes[RW_MAX_TENSORS];
    for (int t = 0; t < own->op->input_count; t++) {
        const operand *each = &own->operands[t];
        if (!is_scalar(own, t))
            dtypes[t] = each->tensor.dtype;
        else if (weak && meets_an_array(own, t, kind_of(each->given)))
            dtypes[t] = RW_BOOL;
        else if (weak && meets_an_array(own, t, REAL))
            dtypes[t] = RW_C64;
        else if (model && kind_of_dtype(model->dtypes[t]) >= kind_of(each->given))
            dtypes[t] = model->dtypes[t];
        else
            dtypes[t] = widest_dtype(each->given);
    }
    return rw_find_variant(own->op, dtypes);
}

/* If the op has nothing as wide as a scalar's kind, its widest variant will do. */
static const rw_variant *choose_variant(const call *own)
{
    const rw_variant *chosen = promote(own, true, NULL);
    for (int v = own->op->variant_count - 1; !chosen && v >= 0; v--)
        chosen = promote(own, true, &own->op->variants[v]);
    return chosen;
}

/* The low bytes come first, so a narrower integer is stored as the widest. */
static bool store_integer(operand *scalar, rw_dtype dtype)
{
    const int unused_bits = 64 - 8 * (int)rw_dtype_size(dtype);
    if (dtype == RW_I8 || dtype == RW_I16 || dtype == RW_I32 || dtype == RW_I64) {
        const int64_t value = scalar->value->i64 = PyLong_AsLongLong(scalar->given);
        return value >= INT64_MIN >> unused_bits && value <= INT64_MAX >> unused_bits;
    }
    const uint64_t value = PyLong_AsUnsignedLongLong(scalar->given);
    scalar->value->i64 = (int64_t)value;
    return value <= UINT64_MAX >> unused_bits;
}

static bool store_floats(operand *scalar, rw_dtype dtype)
{
    const double real = scalar->value[0].f64 = PyComplex_RealAsDouble(scalar->given);
    const double imag = scalar->value[1].f64 =
        kind_of(scalar->given) == COMPLEX ? PyComplex_ImagAsDouble(scalar->given) : 0;
    if (dtype == RW_F32 || dtype == RW_C64)
        memcpy(scalar->value, (float[]){(float)real, (float)imag}, 2 * sizeof(float));
    if (dtype >= RW_F32)
        return true;
    const rw_tensor wide = rw_tensor_wrap(&real, RW_F64, RW_SCALAR);
    return rw_copy(NULL, &scalar->tensor, &wide) == RW_OK;
}

/* Gives the first scalar that does not fit the variant's dtype, or -1. */
static int store_scalars(call *own, const rw_variant *variant)
{
    for (int t = 0; t < own->op->input_count; t++) {
        operand *each = &own->operands[t];
        if (!is_scalar(own, t))
            continue;
        const rw_dtype dtype = each->tensor.dtype = variant->dtypes[t];
        if (!(dtype < RW_F16 ? store_integer(each, dtype) : store_floats(each, dtype)) ||
            PyErr_Occurred()) {
            PyErr_Clear();
            return t;
        }
    }
    return -1;
}

static bool same_results(const call *own, const rw_variant *a, const rw_variant *b)
{
    for (int t = own->op->input_count; t < own->operand_count; t++)
        if (a->dtypes[t] != b->dtypes[t])
            return false;
    return true;
}

bool convert_scalars(call *own)
{
    for (int t = 0; t < own->op->input_count; t++) {
        operand *each = &own->operands[t];
        if (is_scalar(own, t))
            each->tensor = (rw_tensor){.data = each->value, .dtype = widest_dtype(each->given)};
    }
    const rw_variant *variant = choose_variant(own);
    if (!variant)
        return true; /* validation says what the op takes */
    const int misfit = store_scalars(own, variant);
    if (misfit < 0)
        return true;
    /* `bytes < 300` and `bytes / 300` can be computed in a wider dtype with none the wiser. */
    const rw_variant *wider = promote(own, false, NULL);
    if (wider && same_results(own, variant, wider) && store_scalars(own, wider) < 0)
        return true;
    return refuse(own->op, PyExc_OverflowError, "the int given as %s does not fit %s",
                  operand_name(own, misfit), rw_dtype_name(variant->dtypes[misfit]));
}

PyObject *scalar_from(const rw_tensor *tensor)
{
    static const rw_dtype widest[] = {RW_NO_DTYPE, RW_I64, RW_I64, RW_F64, RW_C128};
    rw_scalar value[2] = {{.i64 = 0}};
    const kind sort = kind_of_dtype(tensor->dtype);
    rw_tensor wide = rw_tensor_wrap(value, widest[sort], RW_SCALAR);
    if (!succeeds(rw_copy(NULL, &wide, tensor)))
        return NULL;
    return sort == COMPLEX           ? PyComplex_FromDoubles(value[0].f64, value[1].f64)
           : sort == REAL            ? PyFloat_FromDouble(value->f64)
           : sort == BOOLEAN         ? PyBool_FromLong(value->i64 != 0)
           : tensor->dtype == RW_U64 ? PyLong_FromUnsignedLongLong((uint64_t)value->i64)
                                     : PyLong_FromLongLong(value->i64);
}
