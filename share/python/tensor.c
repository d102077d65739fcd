/* Tensor: a result in Rankwise's own memory, for frameworks that cannot make an array to write to.
 */
#include "extension.h"

#include <rankwise/dlpack.h>

typedef struct tensor_object {
    PyObject head;
    rw_tensor view;
    rw_dl_versioned *managed; /* owns the memory */
    Py_ssize_t shape[RW_MAX_RANK], byte_strides[RW_MAX_RANK];
} tensor_object;

static PyTypeObject *tensor_type;

PyObject *wrap_tensor(rw_tensor *tensor)
{
    struct DLManagedTensorVersioned *managed;
    if (!succeeds(rw_to_dlpack(&managed, tensor)))
        return NULL;
    tensor_object *own = (tensor_object *)PyType_GenericAlloc(tensor_type, 0);
    if (!own) {
        ((rw_dl_versioned *)managed)->deleter(managed);
        return NULL;
    }
    own->managed = (rw_dl_versioned *)managed;
    own->view = *tensor;
    for (int axis = 0; axis < tensor->rank; axis++) {
        own->shape[axis] = tensor->shape[axis];
        own->byte_strides[axis] = tensor->strides[axis] * (int64_t)rw_dtype_size(tensor->dtype);
    }
    return &own->head;
}

static void delete_tensor(PyObject *self)
{
    rw_dl_versioned *managed = ((tensor_object *)self)->managed;
    managed->deleter((void *)managed);
    PyObject_Free(self);
    Py_DECREF((PyObject *)tensor_type);
}

/* ---- The buffer protocol ---- */

static int lend_buffer(PyObject *self, Py_buffer *view, int flags)
{
    static char *const formats[RW_C128 + 1] = {
        [RW_BOOL] = "?", [RW_I8] = "b",  [RW_U8] = "B",   [RW_I16] = "h",  [RW_U16] = "H",
        [RW_I32] = "i",  [RW_U32] = "I", [RW_I64] = "q",  [RW_U64] = "Q",  [RW_F16] = "e",
        [RW_F32] = "f",  [RW_F64] = "d", [RW_C64] = "Zf", [RW_C128] = "Zd"};
    tensor_object *own = (tensor_object *)self;
    const rw_tensor *tensor = &own->view;
    if (tensor->device != RW_CPU || !formats[tensor->dtype] ||
        (flags & PyBUF_F_CONTIGUOUS) == PyBUF_F_CONTIGUOUS) {
        PyErr_SetString(PyExc_BufferError, "a buffer must be row-major, on the CPU, and not bf16");
        view->obj = NULL;
        return -1;
    }
    Py_ssize_t size = (Py_ssize_t)rw_dtype_size(tensor->dtype), count = 1;
    for (int axis = 0; axis < tensor->rank; axis++)
        count *= own->shape[axis];
    *view =
        (Py_buffer){.obj = Py_NewRef(self),
                    .buf = tensor->data,
                    .len = count * size,
                    .itemsize = size,
                    .ndim = flags & PyBUF_ND ? tensor->rank : 1,
                    .format = flags & PyBUF_FORMAT ? formats[tensor->dtype] : NULL,
                    .shape = flags & PyBUF_ND ? own->shape : NULL,
                    .strides = (flags & PyBUF_STRIDES) == PyBUF_STRIDES ? own->byte_strides : NULL};
    return 0;
}

/* ---- DLPack. Each loan holds a reference to the Tensor, and may end on any thread. ---- */

static void end_loan(void *loan, PyObject *lender)
{
    free(loan);
    if (!Py_IsInitialized())
        return;
    const PyGILState_STATE state = PyGILState_Ensure();
    Py_DECREF(lender);
    PyGILState_Release(state);
}

static void end_versioned_loan(struct DLManagedTensorVersioned *loan)
{
    end_loan(loan, ((rw_dl_versioned *)loan)->manager);
}

static void end_unversioned_loan(struct DLManagedTensor *loan)
{
    end_loan(loan, ((rw_dl_unversioned *)loan)->manager);
}

/* A consumer renames the capsule when it takes over the loan. */
static void delete_capsule(PyObject *capsule)
{
    if (PyCapsule_IsValid(capsule, "dltensor_versioned"))
        end_versioned_loan(PyCapsule_GetPointer(capsule, "dltensor_versioned"));
    else if (PyCapsule_IsValid(capsule, "dltensor"))
        end_unversioned_loan(PyCapsule_GetPointer(capsule, "dltensor"));
}

static PyObject *make_capsule(PyObject *self, bool versioned)
{
    const rw_dl_tensor *tensor = &((tensor_object *)self)->managed->tensor;
    void *loan = malloc(versioned ? sizeof(rw_dl_versioned) : sizeof(rw_dl_unversioned));
    if (!loan)
        return PyErr_NoMemory();
    if (versioned)
        *(rw_dl_versioned *)loan =
            (rw_dl_versioned){RW_DLPACK_MAJOR, 0, Py_NewRef(self), end_versioned_loan, 0, *tensor};
    else
        *(rw_dl_unversioned *)loan =
            (rw_dl_unversioned){*tensor, Py_NewRef(self), end_unversioned_loan};
    PyObject *capsule =
        PyCapsule_New(loan, versioned ? "dltensor_versioned" : "dltensor", delete_capsule);
    if (!capsule)
        end_loan(loan, self);
    return capsule;
}

static PyObject *dlpack_device(PyObject *self, PyObject *unused)
{
    (void)unused;
    const rw_dl_tensor *tensor = &((tensor_object *)self)->managed->tensor;
    return Py_BuildValue("ii", tensor->device_type, tensor->device_number);
}

/* The call that made it has waited for its GPU, so it is ready for any stream. */
static PyObject *dlpack(PyObject *self, PyObject *positional, PyObject *keywords)
{
    static char *names[] = {"stream", "max_version", "dl_device", "copy", NULL};
    const rw_dl_tensor *tensor = &((tensor_object *)self)->managed->tensor;
    PyObject *stream, *version = Py_None, *device = Py_None;
    int copy = 0, major = 0, minor, type = tensor->device_type, number = tensor->device_number;
    if (!PyArg_ParseTupleAndKeywords(positional, keywords, "|$OOOp:__dlpack__", names, &stream,
                                     &version, &device, &copy) ||
        (version != Py_None && !PyArg_Parse(version, "(ii)", &major, &minor)) ||
        (device != Py_None && !PyArg_Parse(device, "(ii)", &type, &number)))
        return NULL;
    if (copy || type != tensor->device_type || number != tensor->device_number)
        return PyErr_Format(PyExc_BufferError, "a Tensor is lent where it is, and never copied");
    return make_capsule(self, major >= RW_DLPACK_MAJOR);
}

bool create_tensor_type(void)
{
    static PyMethodDef methods[] = {
        {"__dlpack__", AS_METHOD(dlpack), METH_VARARGS | METH_KEYWORDS, NULL},
        {"__dlpack_device__", dlpack_device, METH_NOARGS, NULL},
        {0}};
    static PyType_Slot slots[] = {{Py_tp_doc, "A result, for any framework's from_dlpack."},
                                  {Py_tp_dealloc, delete_tensor},
                                  {Py_tp_methods, methods},
                                  {Py_bf_getbuffer, lend_buffer},
                                  {0}};
    static PyType_Spec spec = {"rankwise.Tensor", sizeof(tensor_object), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    tensor_type = (PyTypeObject *)PyType_FromSpec(&spec);
    return tensor_type;
}
