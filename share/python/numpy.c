/* NumPy's C interface, as far as its ABI versions 1 and 2 agree, so that the extension builds and
 * runs without NumPy. The buffer protocol and numpy.empty would take longer than a small call. */
#include "extension.h"

/* PyArray_Descr */
typedef struct numpy_dtype {
    PyObject head;
    PyTypeObject *scalar_type;
    char kind, letter, byte_order, unused;
    int number;
} numpy_dtype;

/* PyArrayObject */
typedef struct numpy_array {
    PyObject head;
    char *data;
    int rank;
    Py_ssize_t *shape, *byte_strides;
    PyObject *base;
    numpy_dtype *dtype;
    int flags;
} numpy_array;

enum { WRITEABLE = 0x400, TYPE_NUMBERS = 24 };

/* By type number. Both long and long long have 64 bits. */
static const rw_dtype dtypes[TYPE_NUMBERS] = {
    RW_BOOL, RW_I8,  RW_U8,  RW_I16, RW_U16, RW_I32,        RW_U32,  RW_I64,
    RW_U64,  RW_I64, RW_U64, RW_F32, RW_F64, [14] = RW_C64, RW_C128, [23] = RW_F16};
_Static_assert(sizeof(long) == 8 && sizeof(Py_ssize_t) == 8, "a 64-bit Unix is assumed");

/* An entry of the table of functions, and the places of those that are used. */
typedef union entry {
    PyTypeObject *type;
    unsigned (*abi_version)(void);
    numpy_dtype *(*dtype_from_number)(int number);
    PyObject *(*new_array)(PyTypeObject *type, numpy_dtype *dtype, int rank, const void *shape,
                           const void *strides, void *data, int flags, PyObject *base);
    int (*set_base)(PyObject *array, PyObject *base);
} entry;
enum { ABI_VERSION = 0, ARRAY_TYPE = 2, DTYPE_FROM_NUMBER = 45, NEW_ARRAY = 94, SET_BASE = 282 };

static const entry *table;
static PyTypeObject *array_type;

void look_for_numpy(void)
{
    static const char *const homes[] = {"numpy._core._multiarray_umath",
                                        "numpy.core._multiarray_umath"};
    for (int i = 0; i < 2 && !table; i++) {
        PyObject *home = PyDict_GetItemString(PyImport_GetModuleDict(), homes[i]);
        PyObject *capsule = home ? PyObject_GetAttrString(home, "_ARRAY_API") : NULL;
        table = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
        if (table && table[ABI_VERSION].abi_version() >> 24 <= 2)
            array_type = table[ARRAY_TYPE].type;
        Py_XDECREF(capsule);
        PyErr_Clear();
    }
}

bool borrow_from_numpy(PyObject *array, rw_tensor *tensor)
{
    if (Py_TYPE(array) != array_type)
        return false;
    const numpy_array *own = (numpy_array *)array;
    const unsigned number = (unsigned)own->dtype->number;
    if (number >= TYPE_NUMBERS || !dtypes[number] || own->dtype->byte_order == '>' ||
        own->rank > RW_MAX_RANK)
        return false;
    tensor->read_only = !(own->flags & WRITEABLE);
    return describe_memory(tensor, own->data, dtypes[number], own->rank, own->shape,
                           own->byte_strides);
}

static int type_number(rw_dtype dtype)
{
    int number = 0;
    while (number < TYPE_NUMBERS && dtypes[number] != dtype)
        number++;
    return number;
}

bool numpy_can_make(PyObject *like, rw_dtype dtype)
{
    return Py_TYPE(like) == array_type && type_number(dtype) < TYPE_NUMBERS;
}

/* It allocates, if `data` is null. */
static PyObject *new_array(rw_dtype dtype, int rank, const int64_t *shape,
                           const int64_t *byte_strides, void *data)
{
    /* The new array takes over the reference to its dtype. */
    return table[NEW_ARRAY].new_array(
        array_type, table[DTYPE_FROM_NUMBER].dtype_from_number(type_number(dtype)), rank, shape,
        byte_strides, data, data ? WRITEABLE : 0, NULL);
}

/* NumPy starts an array at any multiple of 16 bytes. This is a view of a longer one. */
static PyObject *new_aligned_array(const rw_tensor *tensor, const int64_t *byte_strides,
                                   int64_t bytes, uintptr_t place)
{
    PyObject *room = new_array(RW_U8, 1, &(int64_t){bytes + RW_PAGE}, NULL, NULL);
    if (!room)
        return NULL;
    char *start = ((numpy_array *)room)->data;
    PyObject *array = new_array(tensor->dtype, tensor->rank, tensor->shape, byte_strides,
                                start + (place - (uintptr_t)start) % RW_PAGE);
    if (!array)
        Py_DECREF(room);
    else if (table[SET_BASE].set_base(array, room) < 0) /* it takes over `room` either way */
        Py_CLEAR(array);
    return array;
}

PyObject *make_numpy_array(const call *own, rw_tensor *tensor)
{
    enum { WORTH_ALIGNING = 32 << 10 };
    const size_t size = rw_dtype_size(tensor->dtype);
    int64_t bytes = (int64_t)size, byte_strides[RW_MAX_RANK];
    bool countable = true;
    for (int axis = 0; axis < tensor->rank; axis++) {
        countable &= !__builtin_mul_overflow(bytes, tensor->shape[axis], &bytes);
        byte_strides[axis] = (int64_t)((uint64_t)tensor->strides[axis] * size);
    }
    PyObject *array =
        countable && bytes >= WORTH_ALIGNING && bytes < INT64_MAX / 2
            ? new_aligned_array(tensor, byte_strides, bytes, choose_place(own, tensor, bytes))
            : new_array(tensor->dtype, tensor->rank, tensor->shape, byte_strides, NULL);
    if (array)
        tensor->data = ((numpy_array *)array)->data;
    return array;
}
