/* Exceptions. */
#include "extension.h"

bool refuse(const rw_op *op, PyObject *type, const char *format, ...)
{
    PyErr_Clear();
    va_list arguments;
    va_start(arguments, format);
    PyObject *message = PyUnicode_FromFormatV(format, arguments);
    va_end(arguments);
    if (message)
        PyErr_Format(type, "%s: %U", op->name, message);
    Py_XDECREF(message);
    return false;
}

bool refuse_type(const rw_op *op, const char *name, const char *wanted, PyObject *got)
{
    PyErr_Clear();
    PyObject *type = PyType_GetName(Py_TYPE(got));
    if (type)
        refuse(op, PyExc_TypeError, "%s must be %s, not %U", name, wanted, type);
    Py_XDECREF(type);
    return false;
}

PyObject *exception_for(rw_status status)
{
    switch (status) {
    case RW_ERR_DTYPE: return PyExc_TypeError;
    case RW_ERR_MEMORY: return PyExc_MemoryError;
    case RW_ERR_DEVICE: return PyExc_RuntimeError;
    default: return PyExc_ValueError;
    }
}

bool succeeds(rw_status status)
{
    if (status != RW_OK)
        PyErr_SetString(exception_for(status), rw_last_error());
    return status == RW_OK;
}
