/* One call of an op: borrow the operands, make the results, run. */
#include "extension.h"

/* A call that may be of more elements than this lets other threads run meanwhile. */
#define SMALL_CALL 32768.0

static bool take_outs(call *own, PyObject *out)
{
    const rw_op *op = own->op;
    if (!out || out == Py_None)
        return true;
    const bool is_tuple = PyTuple_Check(out);
    if (is_tuple ? PyTuple_Size(out) != op->result_count : op->result_count != 1)
        return refuse(op, PyExc_TypeError, "out must have an array or None for each of %d results",
                      op->result_count);
    for (int r = 0; r < op->result_count; r++) {
        PyObject *each = is_tuple ? PyTuple_GetItem(out, r) : out;
        own->operands[op->input_count + r].given = each == Py_None ? NULL : each;
    }
    return true;
}

static bool borrow_operands(call *own)
{
    for (int t = 0; t < own->operand_count; t++) {
        operand *each = &own->operands[t];
        if (each->given && !(own->scalars >> t & 1) && !borrow_array(own, t, each->given))
            return false;
    }
    return !own->scalars || convert_scalars(own);
}

/* Variants that differ only in their results stand together. `dtype` is that of the first result
 * in which they differ. */
static bool choose_result_dtypes(call *own, PyObject *given)
{
    const rw_op *op = own->op;
    PyObject *name =
        exchange_of(own) ? PyObject_CallMethod(own->exchange, "name_dtype", "(O)", given) : NULL;
    if (!name)
        return false;
    const rw_dtype wanted = dtype_named(name);
    Py_DECREF(name);
    rw_dtype dtypes[RW_MAX_TENSORS];
    for (int t = 0; t < op->input_count; t++)
        dtypes[t] = own->operands[t].tensor.dtype;
    const rw_variant *first = rw_find_variant(op, dtypes), *end = first, *chosen = first;
    while (end < op->variants + op->variant_count &&
           memcmp(end->dtypes, first->dtypes, (size_t)op->input_count * sizeof *dtypes) == 0)
        end++;
    int free_result = op->input_count;
    while (free_result < own->operand_count - 1 &&
           first->dtypes[free_result] == end[-1].dtypes[free_result])
        free_result++;
    while (chosen < end && chosen->dtypes[free_result] != wanted)
        chosen++;
    if (chosen == end)
        return refuse(op, PyExc_TypeError, "dtype is %S, which the op cannot give", given);
    for (int t = op->input_count; t < own->operand_count; t++) {
        operand *result = &own->operands[t];
        if (result->given && result->tensor.dtype != chosen->dtypes[t])
            return refuse(op, PyExc_TypeError, "dtype is %S, but %s is %s", given,
                          operand_name(own, t), rw_dtype_name(result->tensor.dtype));
        result->tensor.dtype = chosen->dtypes[t];
    }
    return true;
}

/* The runtime's arguments. */
typedef struct request {
    rw_tensor *tensors[RW_MAX_TENSORS];
    rw_scalar params[RW_MAX_PARAMS];
    rw_axes axes;
} request;

static bool make_results(call *own, const request *asked, PyObject *dtype)
{
    const rw_op *op = own->op;
    const bool has_dtype = dtype && dtype != Py_None;
    bool all_given = true;
    for (int t = op->input_count; t < own->operand_count; t++)
        all_given &= own->operands[t].given != NULL;
    if (all_given && !has_dtype)
        return true;
    if (!succeeds(rw_infer(op, asked->tensors + op->input_count,
                           (const rw_tensor *const *)asked->tensors, asked->params, asked->axes)) ||
        (has_dtype && !choose_result_dtypes(own, dtype)))
        return false;
    for (int t = op->input_count; t < own->operand_count; t++)
        if (!own->operands[t].given && !make_result(own, t))
            return false;
    return true;
}

/* The analyser supposes that an op may have no result, or more inputs than operands. */
// NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult,clang-analyzer-core.uninitialized.Assign)
static bool is_small(const call *own)
{
    const rw_op *op = own->op;
    /* An elementwise op's domain is its result. Another's may be the product of its inputs, and a
     * result may have a core axis that no input has. */
    const bool elementwise = rw_is_elementwise(op);
    const int end = op->core_count ? own->operand_count : op->input_count + elementwise;
    double bound = 1;
    for (int t = elementwise ? op->input_count : 0; t < end; t++)
        for (int axis = 0; axis < own->operands[t].tensor.rank; axis++)
            bound *= (double)own->operands[t].tensor.shape[axis];
    return bound <= SMALL_CALL;
}

static bool run(call *own, const request *asked)
{
    const rw_op *op = own->op;
    const rw_device device = asked->tensors[op->input_count]->device;
    int waits = false;
    if (device != RW_CPU) {
        unsigned long long stream;
        PyObject *queue = PyObject_CallMethod(own->exchange, "queue", NULL);
        const bool known = queue && PyArg_ParseTuple(queue, "Kp", &stream, &waits);
        Py_XDECREF(queue);
        if (!known)
            return false;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): frameworks give a stream as an int
        rw_context_set_stream(NULL, (void *)(uintptr_t)stream);
    }
    rw_context_set_threads(NULL, chosen_threads);
    PyThreadState *released = device == RW_CPU && is_small(own) ? NULL : PyEval_SaveThread();
    rw_status status =
        rw_call_op(NULL, op, asked->tensors + op->input_count,
                   (const rw_tensor *const *)asked->tensors, asked->params, &asked->axes);
    if (status == RW_OK && waits)
        status = rw_device_wait(device);
    if (released)
        PyEval_RestoreThread(released);
    return succeeds(status);
}
// NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult,clang-analyzer-core.uninitialized.Assign)

static PyObject *finish_results(call *own)
{
    const rw_op *op = own->op;
    if (op->result_count == 1)
        return finish_result(own, op->input_count);
    PyObject *results = PyTuple_New(op->result_count);
    for (int r = 0; results && r < op->result_count; r++) {
        PyObject *result = finish_result(own, op->input_count + r);
        if (!result || PyTuple_SetItem(results, r, result) < 0)
            Py_CLEAR(results);
    }
    return results;
}

static void start_call(call *own, request *asked, const rw_op *op, PyObject *const *inputs)
{
    own->op = op;
    own->operand_count = op->input_count + op->result_count;
    own->scalars = 0;
    own->exchange = NULL;
    for (int t = 0; t < own->operand_count; t++) {
        operand *each = &own->operands[t];
        each->given = t < op->input_count ? inputs[t] : NULL;
        each->loan = each->made = NULL;
        /* Enough of RW_NEW for the runtime to know it. */
        each->tensor.data = each->tensor.owner = NULL;
        each->tensor.dtype = RW_NO_DTYPE;
        own->scalars |= (uint32_t)(each->given && is_python_scalar(each->given)) << t;
        asked->tensors[t] = &each->tensor;
    }
}

/* A producer's deleter may run Python code, which must not find an exception pending. */
static void end_call(call *own, bool failed)
{
    PyObject *type, *value, *traceback;
    if (failed)
        PyErr_Fetch(&type, &value, &traceback);
    for (operand *each = own->operands; each < own->operands + own->operand_count; each++) {
        if (each->tensor.owner)
            rw_tensor_free(&each->tensor);
        Py_XDECREF(each->loan);
        Py_XDECREF(each->made);
    }
    Py_XDECREF(own->exchange);
    if (failed)
        PyErr_Restore(type, value, traceback);
}

PyObject *call_function(PyObject *holder, PyObject *const *values, Py_ssize_t positional_count,
                        PyObject *keywords)
{
    const function *callee = PyModule_GetState(holder);
    const rw_op *op = callee->op;
    PyObject *slots[MAX_SLOTS], **options = slots + op->input_count + op->param_count;
    request asked;
    if (!bind_arguments(callee, values, positional_count, keywords, slots) ||
        !read_params(op, slots + op->input_count, asked.params) ||
        !read_axes(op, options[SLOT_AXIS], options[SLOT_KEEPDIMS], &asked.axes))
        return NULL;
    call own;
    start_call(&own, &asked, op, slots);
    const bool done = take_outs(&own, options[SLOT_OUT]) && borrow_operands(&own) &&
                      make_results(&own, &asked, options[SLOT_DTYPE]) && run(&own, &asked);
    PyObject *results = done ? finish_results(&own) : NULL;
    end_call(&own, !results);
    return results;
}
