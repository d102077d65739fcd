/* Plain PyTorch tensors on the CPU, through DLPack's table of C functions. Their own methods for
 * DLPack would take many times as long as a small call. */
#include "extension.h"

#include <rankwise/dlpack.h>

/* The start of DLPackExchangeAPI */
typedef struct exchange_table {
    uint32_t major, minor;
    const void *older;
    void (*allocate)(void);
    int (*lend)(void *object, struct DLManagedTensorVersioned **loan);
} exchange_table;

enum { IS_CPU, REQUIRES_GRAD, IS_NEG, IS_CONJ, NEW_EMPTY_STRIDED, NAME_COUNT };
static const char *const spellings[NAME_COUNT] = {"is_cpu", "requires_grad", "is_neg", "is_conj",
                                                  "new_empty_strided"};

/* These are kept for good. The rest is set if `tensor_type` is. */
static PyObject *tensor_type, *increment_version;
static PyObject *names[NAME_COUNT], *dtype_keywords[RW_C128 + 1];
static const exchange_table *table;

static bool find_parts(void)
{
    PyObject *graph = PyImport_ImportModule("torch.autograd.graph");
    increment_version = graph ? PyObject_GetAttrString(graph, "increment_version") : NULL;
    Py_XDECREF(graph);
    bool found = increment_version;
    for (int n = 0; found && n < NAME_COUNT; n++)
        found = (names[n] = PyUnicode_InternFromString(spellings[n]));
    for (rw_dtype dtype = RW_BOOL; found && dtype <= RW_C128; dtype++)
        found =
            (dtype_keywords[dtype] = Py_BuildValue(
                 "{sN}", "dtype",
                 PyObject_CallMethod(exchange_type, "pytorch_dtype", "s", rw_dtype_name(dtype))));
    return found;
}

void look_for_pytorch(void)
{
    PyObject *torch = tensor_type ? NULL : PyDict_GetItemString(PyImport_GetModuleDict(), "torch");
    PyObject *type = torch ? PyObject_GetAttrString(torch, "Tensor") : NULL;
    PyObject *capsule = type ? PyObject_GetAttrString(type, "__dlpack_c_exchange_api__") : NULL;
    const exchange_table *offered =
        capsule ? PyCapsule_GetPointer(capsule, "dlpack_exchange_api") : NULL;
    if (offered && offered->major == RW_DLPACK_MAJOR && find_parts()) {
        table = offered;
        tensor_type = Py_NewRef(type);
    }
    Py_XDECREF(capsule);
    Py_XDECREF(type);
    PyErr_Clear();
}

bool is_plain_pytorch(PyObject *array)
{
    return (PyObject *)Py_TYPE(array) == tensor_type;
}

/* Whether a call gave `wanted`. It releases the answer. */
static bool gave(PyObject *answer, PyObject *wanted)
{
    Py_XDECREF(answer);
    return answer == wanted;
}

/* DLPack would lose these marks. Only a complex tensor is ever a lazy conjugate. */
static bool is_as_it_seems(PyObject *array, rw_dtype dtype)
{
    return gave(PyObject_GetAttr(array, names[REQUIRES_GRAD]), Py_False) &&
           gave(PyObject_CallMethodObjArgs(array, names[IS_NEG], NULL), Py_False) &&
           (dtype < RW_C64 ||
            gave(PyObject_CallMethodObjArgs(array, names[IS_CONJ], NULL), Py_False));
}

static bool take_loan(PyObject *array, rw_tensor *tensor)
{
    struct DLManagedTensorVersioned *loan;
    if (table->lend(array, &loan) != 0)
        return false;
    if (rw_from_dlpack(tensor, loan) == RW_OK)
        return true;
    ((rw_dl_versioned *)loan)->deleter(loan);
    return false;
}

/* Autograd then refuses to go on from the old values, as after its own in-place ops. */
static bool note_write(PyObject *array)
{
    return gave(PyObject_CallFunctionObjArgs(increment_version, array, NULL), Py_None);
}

bool borrow_from_pytorch(operand *each, PyObject *array, bool written)
{
    if (!is_plain_pytorch(array))
        return false;
    const bool fresh = array == each->made;
    const bool lent = (fresh || gave(PyObject_GetAttr(array, names[IS_CPU]), Py_True)) &&
                      take_loan(array, &each->tensor);
    if (lent && (fresh || is_as_it_seems(array, each->tensor.dtype)) &&
        (!written || note_write(array)))
        return true;
    PyErr_Clear();
    if (lent)
        rw_tensor_free(&each->tensor);
    return false;
}

PyObject *make_pytorch_tensor(PyObject *like, const rw_tensor *tensor)
{
    PyObject *method = PyObject_GetAttr(like, names[NEW_EMPTY_STRIDED]);
    PyObject *layout = method ? Py_BuildValue("NN", tuple_of(tensor->rank, tensor->shape),
                                              tuple_of(tensor->rank, tensor->strides))
                              : NULL;
    PyObject *made = layout ? PyObject_Call(method, layout, dtype_keywords[tensor->dtype]) : NULL;
    Py_XDECREF(layout);
    Py_XDECREF(method);
    return made;
}
