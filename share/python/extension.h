/* The Python extension, on the stable ABI. It knows no op by name: all comes from the reflection
 * table. A function that returns bool or an object has set an exception when it fails. */
#ifndef RW_PYTHON_EXTENSION_H
#define RW_PYTHON_EXTENSION_H

#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <rankwise/program.h>
#include <stdlib.h>
#include <string.h>

#define AS_METHOD(function) ((PyCFunction)(void (*)(void))(function))

/* A function's slots are its inputs, then its params, then these. _functions.py agrees. */
enum { SLOT_AXIS, SLOT_KEEPDIMS, SLOT_DTYPE, SLOT_OUT, OPTION_COUNT };
enum { MAX_SLOTS = RW_MAX_TENSORS + RW_MAX_PARAMS + OPTION_COUNT };

/* An op as Python sees it. */
typedef struct function {
    PyMethodDef method;
    const rw_op *op;
    PyObject *definition; /* owns the strings */
    int argument_count, positional_count;
    struct {
        PyObject *name;
        int slot;
        int required;
    } arguments[MAX_SLOTS];
} function;

/* An input or a result, for the length of a call. */
typedef struct operand {
    rw_tensor tensor;
    PyObject *given;    /* borrowed; null for a result that the call is to make */
    PyObject *made;     /* the array that was made for such a result */
    PyObject *loan;     /* keeps the data of a buffer alive */
    rw_scalar value[2]; /* the data of a Python scalar */
} operand;

typedef struct call {
    const rw_op *op;
    int operand_count;
    uint32_t scalars;   /* a bit for each input that is a Python scalar */
    PyObject *exchange; /* an _arrays.Exchange, once an operand needs one */
    operand operands[RW_MAX_TENSORS];
} call;

/* ---- module.c ---- */

extern PyObject *exchange_type; /* of _arrays.py */
extern int chosen_threads;

/* ---- errors.c ---- */

/* Raises "OP: MESSAGE", formatted as by PyErr_Format. */
bool refuse(const rw_op *op, PyObject *type, const char *format, ...);
/* Raises "OP: NAME must be WANTED, not TYPE". */
bool refuse_type(const rw_op *op, const char *name, const char *wanted, PyObject *got);
PyObject *exception_for(rw_status status);
/* Raises the runtime's last error, unless all is well. */
bool succeeds(rw_status status);

/* ---- arguments.c ---- */

/* Leaves null in the slots that are not given. */
bool bind_arguments(const function *callee, PyObject *const *values, Py_ssize_t positional_count,
                    PyObject *keywords, PyObject **slots);
bool read_params(const rw_op *op, PyObject *const *given, rw_scalar *params);
bool read_axes(const rw_op *op, PyObject *axis, PyObject *keepdims, rw_axes *axes);

/* ---- call.c ---- */

PyObject *call_function(PyObject *holder, PyObject *const *values, Py_ssize_t positional_count,
                        PyObject *keywords);

/* ---- arrays.c ---- */

/* Borrowed. */
PyObject *exchange_of(call *own);
const char *operand_name(const call *own, int t);
PyObject *tuple_of(int rank, const int64_t *numbers);
/* RW_NO_DTYPE unless `name` is a str such as "f32". */
rw_dtype dtype_named(PyObject *name);
/* Points operand t's tensor at the array's data. */
bool borrow_array(call *own, int t, PyObject *array);
/* Gives memory to a result that rw_infer has described. */
bool make_result(call *own, int t);
/* A new reference to the result, as the caller is to see it. */
PyObject *finish_result(call *own, int t);
/* Describes strided memory. False, without an exception, if a stride splits an element. */
bool describe_memory(rw_tensor *tensor, void *data, rw_dtype dtype, int rank,
                     const Py_ssize_t *shape, const Py_ssize_t *byte_strides);

/* ---- numpy.c: a fast way round arrays.c for plain NumPy arrays ---- */

/* Gets ready for NumPy's arrays, if it has been imported. */
void look_for_numpy(void);
/* False, without an exception, for an array that needs the slow way. */
bool borrow_from_numpy(PyObject *array, rw_tensor *tensor);
bool numpy_can_make(PyObject *like, rw_dtype dtype);
/* Sets the tensor's data. */
PyObject *make_numpy_array(const call *own, rw_tensor *tensor);

/* ---- placing.c ---- */

/* Where in a page a result of so many bytes should start. */
uintptr_t choose_place(const call *own, const rw_tensor *result, int64_t bytes);

/* ---- pytorch.c: likewise for plain PyTorch tensors on the CPU ---- */

void look_for_pytorch(void);
bool is_plain_pytorch(PyObject *array);
bool borrow_from_pytorch(operand *each, PyObject *array, bool written);
PyObject *make_pytorch_tensor(PyObject *like, const rw_tensor *tensor);

/* ---- scalars.c ---- */

bool is_python_scalar(PyObject *object);
/* Gives a dtype and data to each Python scalar, once the arrays have theirs. */
bool convert_scalars(call *own);
PyObject *scalar_from(const rw_tensor *tensor);

/* ---- tensor.c ---- */

bool create_tensor_type(void);
/* An object that takes over the tensor's memory, and lends it by DLPack and the buffer protocol. */
PyObject *wrap_tensor(rw_tensor *tensor);

#endif
