/* Arrays in and out. What differs between frameworks is left to _arrays.py. */
#include "extension.h"

#include <rankwise/dlpack.h>

PyObject *exchange_of(call *own)
{
    if (own->exchange)
        return own->exchange;
    look_for_numpy();
    look_for_pytorch();
    PyObject *arrays = PyList_New(0);
    for (int t = 0; arrays && t < own->operand_count; t++)
        if (own->operands[t].given && !(own->scalars >> t & 1) &&
            PyList_Append(arrays, own->operands[t].given) < 0)
            Py_CLEAR(arrays);
    return own->exchange = PyObject_CallFunction(exchange_type, "sN", own->op->name, arrays);
}

const char *operand_name(const call *own, int t)
{
    const rw_op *op = own->op;
    return t < op->input_count ? op->inputs[t].name : op->results[t - op->input_count].name;
}

rw_dtype dtype_named(PyObject *name)
{
    for (rw_dtype dtype = RW_BOOL; PyUnicode_Check(name) && dtype <= RW_C128; dtype++)
        if (PyUnicode_CompareWithASCIIString(name, rw_dtype_name(dtype)) == 0)
            return dtype;
    return RW_NO_DTYPE;
}

bool describe_memory(rw_tensor *tensor, void *data, rw_dtype dtype, int rank,
                     const Py_ssize_t *shape, const Py_ssize_t *byte_strides)
{
    const Py_ssize_t size = (Py_ssize_t)rw_dtype_size(dtype);
    bool splits = false, empty = false;
    tensor->data = data;
    tensor->dtype = dtype;
    tensor->device = RW_CPU;
    tensor->rank = rank;
    for (int axis = 0; axis < rank; axis++) {
        tensor->shape[axis] = shape[axis];
        tensor->strides[axis] = byte_strides[axis] >> __builtin_ctzll((uint64_t)size);
        splits |= shape[axis] > 1 && (byte_strides[axis] & (size - 1));
        empty |= shape[axis] == 0;
    }
    return empty || !splits;
}

/* ---- In ---- */

/* `loan` is a memoryview and a dtype's name. The memoryview holds the buffer. */
static bool borrow_buffer(call *own, int t, PyObject *loan)
{
    rw_tensor *tensor = &own->operands[t].tensor;
    PyObject *memory, *name;
    Py_buffer view;
    if (!PyArg_ParseTuple(loan, "OU", &memory, &name) ||
        PyObject_GetBuffer(memory, &view, PyBUF_RECORDS_RO) < 0)
        return false;
    const int rank = view.ndim;
    const bool whole = rank <= RW_MAX_RANK && describe_memory(tensor, view.buf, dtype_named(name),
                                                              rank, view.shape, view.strides);
    tensor->read_only = view.readonly;
    PyBuffer_Release(&view);
    if (rank > RW_MAX_RANK)
        return refuse(own->op, PyExc_ValueError, "%s has rank %d; the most is %d",
                      operand_name(own, t), rank, RW_MAX_RANK);
    return whole || refuse(own->op, PyExc_ValueError,
                           "%s is not aligned: its strides are not multiples of the size of %U",
                           operand_name(own, t), name);
}

/* The new name tells the capsule that its deleter is no longer for it to call. */
static bool borrow_capsule(call *own, int t, PyObject *capsule)
{
    rw_tensor *tensor = &own->operands[t].tensor;
    const bool versioned = PyCapsule_IsValid(capsule, "dltensor_versioned");
    void *managed = PyCapsule_GetPointer(capsule, versioned ? "dltensor_versioned" : "dltensor");
    if (!managed)
        return refuse(own->op, PyExc_TypeError,
                      "the __dlpack__ of %s gave no unused DLPack capsule", operand_name(own, t));
    const rw_status status =
        versioned ? rw_from_dlpack(tensor, managed) : rw_from_dlpack_unversioned(tensor, managed);
    if (status != RW_OK)
        return refuse(own->op, exception_for(status), "cannot take %s: %s", operand_name(own, t),
                      rw_last_error());
    /* What was written to a copy would be lost. */
    tensor->read_only |= versioned && (((rw_dl_versioned *)managed)->flags & RW_DLPACK_COPIED);
    return PyCapsule_SetName(capsule, versioned ? "used_dltensor_versioned" : "used_dltensor") == 0;
}

bool borrow_array(call *own, int t, PyObject *array)
{
    operand *each = &own->operands[t];
    const bool written = t >= own->op->input_count && each->given;
    if (borrow_from_numpy(array, &each->tensor) || borrow_from_pytorch(each, array, written))
        return true;
    if (!exchange_of(own))
        return false;
    each->loan = PyObject_CallMethod(own->exchange, "lend", "OsO", array, operand_name(own, t),
                                     written ? Py_True : Py_False);
    if (!each->loan)
        return false;
    return PyTuple_Check(each->loan) ? borrow_buffer(own, t, each->loan)
                                     : borrow_capsule(own, t, each->loan);
}

/* ---- Out ---- */

static PyObject *first_array(const call *own)
{
    for (int t = 0; t < own->operand_count; t++)
        if (own->operands[t].given && !(own->scalars >> t & 1))
            return own->operands[t].given;
    return NULL;
}

PyObject *tuple_of(int rank, const int64_t *numbers)
{
    PyObject *tuple = PyTuple_New(rank);
    for (int axis = 0; tuple && axis < rank; axis++) {
        PyObject *number = PyLong_FromLongLong(numbers[axis]);
        if (!number || PyTuple_SetItem(tuple, axis, number) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

/* Whether an input has a place of its own for each element of the result. */
static bool is_model_for(const rw_tensor *input, const rw_tensor *result)
{
    bool alike = input->rank == result->rank;
    for (int axis = 0; alike && axis < result->rank; axis++)
        alike = input->shape[axis] == result->shape[axis] && input->shape[axis] > 0 &&
                (input->strides[axis] != 0 || input->shape[axis] == 1);
    return alike;
}

/* Orders a full result's axes in memory as those of the first input of its shape, as NumPy and
 * PyTorch do. A transposed input then needs no transposing. */
static void follow_input_order(const call *own, rw_tensor *result)
{
    const operand *model = own->operands, *end = model + own->op->input_count;
    while (model < end && !is_model_for(&model->tensor, result))
        model++;
    const int64_t *strides = model->tensor.strides;
    if (model == end ||
        memcmp(strides, result->strides, (size_t)result->rank * sizeof *strides) == 0)
        return;
    for (int axis = 0; axis < result->rank; axis++) {
        uint64_t stride = 1; /* wraps only for a result that cannot be allocated */
        for (int inner = 0; inner < result->rank; inner++) {
            const int64_t gap = llabs(strides[axis]) - llabs(strides[inner]);
            stride *= gap > 0 || (gap == 0 && inner > axis) ? (uint64_t)result->shape[inner] : 1;
        }
        result->strides[axis] = result->shape[axis] > 1 ? (int64_t)stride : result->strides[axis];
    }
}

/* None if the framework makes none. */
static PyObject *ask_for_array(call *own, int t, PyObject *like)
{
    const rw_tensor *tensor = &own->operands[t].tensor;
    if (tensor->device == RW_CPU && is_plain_pytorch(like))
        return make_pytorch_tensor(like, tensor);
    if (!exchange_of(own))
        return NULL;
    return PyObject_CallMethod(
        own->exchange, "empty", "sNNs", operand_name(own, t), tuple_of(tensor->rank, tensor->shape),
        tuple_of(tensor->rank, tensor->strides), rw_dtype_name(tensor->dtype));
}

bool make_result(call *own, int t)
{
    operand *result = &own->operands[t];
    rw_tensor *tensor = &result->tensor;
    PyObject *like = first_array(own);
    if (!like) {
        tensor->data = &result->value;
        return true;
    }
    if (tensor->rank > 1 && !own->op->core_count &&
        !own->op->results[t - own->op->input_count].reduced)
        follow_input_order(own, tensor);
    if (tensor->device == RW_CPU && numpy_can_make(like, tensor->dtype))
        return (result->made = make_numpy_array(own, tensor)) != NULL;
    result->made = ask_for_array(own, t, like);
    if (result->made != Py_None)
        return result->made && borrow_array(own, t, result->made);
    Py_CLEAR(result->made);
    return succeeds(rw_tensor_alloc(tensor, tensor->dtype, rw_shape_of(tensor->rank, tensor->shape),
                                    tensor->device));
}

PyObject *finish_result(call *own, int t)
{
    operand *result = &own->operands[t];
    if (result->given || result->made)
        return Py_NewRef(result->given ? result->given : result->made);
    if (result->tensor.data == &result->value)
        return scalar_from(&result->tensor);
    return PyObject_CallMethod(own->exchange, "adopt", "N", wrap_tensor(&result->tensor));
}
