/* Matching a call's arguments to its slots, and reading those that are not tensors. */
#include "extension.h"

/* Names are interned, so the first pass nearly always finds it. */
static int find_keyword(const function *callee, PyObject *keyword)
{
    for (int a = 0; a < callee->argument_count; a++)
        if (callee->arguments[a].name == keyword)
            return a;
    for (int a = 0; a < callee->argument_count; a++)
        if (PyUnicode_Compare(callee->arguments[a].name, keyword) == 0)
            return a;
    return -1;
}

bool bind_arguments(const function *callee, PyObject *const *values, Py_ssize_t positional_count,
                    PyObject *keywords, PyObject **slots)
{
    const rw_op *op = callee->op;
    for (int slot = 0; slot < op->input_count + op->param_count + OPTION_COUNT; slot++)
        slots[slot] = NULL;
    if (positional_count > callee->positional_count)
        return refuse(op, PyExc_TypeError,
                      "%zd positional arguments are given; it takes at most %d", positional_count,
                      callee->positional_count);
    for (int a = 0; a < positional_count; a++)
        slots[callee->arguments[a].slot] = values[a];

    for (Py_ssize_t k = 0; keywords && k < PyTuple_Size(keywords); k++) {
        PyObject *keyword = PyTuple_GetItem(keywords, k);
        const int a = find_keyword(callee, keyword);
        if (a < 0)
            return refuse(op, PyExc_TypeError, "there is no argument called %U", keyword);
        if (a < positional_count)
            return refuse(op, PyExc_TypeError, "%U is given twice", keyword);
        slots[callee->arguments[a].slot] = values[positional_count + k];
    }
    for (Py_ssize_t a = positional_count; a < callee->argument_count; a++)
        if (callee->arguments[a].required && !slots[callee->arguments[a].slot])
            return refuse(op, PyExc_TypeError, "%U is missing", callee->arguments[a].name);
    return true;
}

static bool read_truth(const rw_op *op, const char *name, PyObject *given, bool *truth)
{
    const int value = PyNumber_Check(given) ? PyObject_IsTrue(given) : -1;
    *truth = value > 0;
    return value >= 0 || refuse_type(op, name, "a bool", given);
}

static bool read_param(const rw_op *op, const rw_param_info *param, PyObject *given,
                       rw_scalar *value)
{
    if (param->dtype == RW_BOOL)
        return read_truth(op, param->name, given, &value->boolean);
    if (param->dtype == RW_F64)
        value->f64 = PyFloat_AsDouble(given);
    else
        value->i64 = PyLong_AsLongLong(given);
    if (!PyErr_Occurred())
        return true;
    if (PyErr_ExceptionMatches(PyExc_OverflowError))
        return refuse(op, PyExc_OverflowError, "%s does not fit %s", param->name,
                      rw_dtype_name(param->dtype));
    return refuse_type(op, param->name, param->dtype == RW_F64 ? "a float" : "an int", given);
}

bool read_params(const rw_op *op, PyObject *const *given, rw_scalar *params)
{
    for (int p = 0; p < op->param_count; p++) {
        params[p] = op->params[p].default_value;
        if (given[p] && !read_param(op, &op->params[p], given[p], &params[p]))
            return false;
    }
    return true;
}

static bool add_axis(const rw_op *op, PyObject *given, rw_axes *axes)
{
    const Py_ssize_t axis = PyNumber_AsSsize_t(given, NULL);
    if (PyErr_Occurred() || PyBool_Check(given))
        return refuse_type(op, "axis", "an int, a tuple of ints or None", given);
    if (axis != (int)axis)
        return refuse(op, PyExc_ValueError, "axis %S is out of range", given);
    if (axes->count == RW_MAX_RANK)
        return refuse(op, PyExc_ValueError, "axis lists more than %d axes", RW_MAX_RANK);
    axes->list[axes->count++] = (int)axis;
    return true;
}

bool read_axes(const rw_op *op, PyObject *axis, PyObject *keepdims, rw_axes *axes)
{
    const bool all = !axis || axis == Py_None;
    *axes = (rw_axes){.kind = all ? RW_AXES_ALL : RW_AXES_LISTED};
    if (keepdims && !read_truth(op, "keepdims", keepdims, &axes->keepdims))
        return false;
    if (all)
        return true;
    if (!PyTuple_Check(axis))
        return add_axis(op, axis, axes);
    for (Py_ssize_t i = 0; i < PyTuple_Size(axis); i++)
        if (!add_axis(op, PyTuple_GetItem(axis, i), axes))
            return false;
    return true;
}
