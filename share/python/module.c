/* The module _core: it shows Python the reflection table, and turns an op into a function. */
#include "extension.h"

/* The build names the library's table. */
extern const rw_op *const RW_TABLE[];

PyObject *exchange_type;
int chosen_threads;

/* ---- Reflection ---- */

typedef PyObject *describer(const rw_op *op, int i);

static PyObject *list_of(describer *describe, const rw_op *op, int count)
{
    PyObject *list = PyList_New(count);
    for (int i = 0; list && i < count; i++) {
        PyObject *item = describe(op, i);
        if (!item || PyList_SetItem(list, i, item) < 0)
            Py_CLEAR(list);
    }
    return list;
}

/* Each by its name, or else by its size. */
static PyObject *describe_cores(const rw_op *op, const rw_cores *cores)
{
    PyObject *names = PyList_New(cores->rank);
    for (int i = 0; names && i < cores->rank; i++) {
        const rw_core_info *core = &op->cores[cores->axes[i]];
        PyObject *name =
            core->name ? PyUnicode_FromString(core->name) : PyUnicode_FromFormat("%d", core->size);
        if (!name || PyList_SetItem(names, i, name) < 0)
            Py_CLEAR(names);
    }
    return names;
}

static PyObject *describe_tensor(const rw_op *op, int t)
{
    const int r = t - op->input_count;
    PyObject *dtypes = PyList_New(op->variant_count);
    for (int v = 0; dtypes && v < op->variant_count; v++) {
        PyObject *name = PyUnicode_InternFromString(rw_dtype_name(op->variants[v].dtypes[t]));
        if (!name || PyList_SetItem(dtypes, v, name) < 0)
            Py_CLEAR(dtypes);
    }
    return r < 0 ? Py_BuildValue("siNN", op->inputs[t].name, op->inputs[t].kept, dtypes,
                                 describe_cores(op, &op->inputs[t].cores))
                 : Py_BuildValue("siNN", op->results[r].name, op->results[r].reduced, dtypes,
                                 describe_cores(op, &op->results[r].cores));
}

/* Its value is the default, or if it has none, any value of its type. */
static PyObject *describe_param(const rw_op *op, int p)
{
    const rw_param_info *param = &op->params[p];
    PyObject *value = param->dtype == RW_F64   ? PyFloat_FromDouble(param->default_value.f64)
                      : param->dtype == RW_I64 ? PyLong_FromLongLong(param->default_value.i64)
                                               : PyBool_FromLong(param->default_value.boolean);
    return Py_BuildValue("siN", param->name, param->has_default, value);
}

static PyObject *describe_op(const rw_op *unused, int number)
{
    (void)unused;
    const rw_op *op = RW_TABLE[number];
    return Py_BuildValue("ssiNNizi", op->name, op->doc, op->input_count,
                         list_of(describe_tensor, op, op->input_count + op->result_count),
                         list_of(describe_param, op, op->param_count), op->has_axes,
                         op->gradient.of, op->gradient.input);
}

static PyObject *describe_ops(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    int count = 0;
    while (RW_TABLE[count])
        count++;
    return list_of(describe_op, NULL, count);
}

/* ---- Functions ---- */

static void release_function(void *holder)
{
    Py_XDECREF(((function *)PyModule_GetState(holder))->definition);
}

/* A function's `self` is a module of its own, whose state describes it. With any other kind of
 * `self`, it would be shown and pickled as a method. */
static PyModuleDef holder_definition = {PyModuleDef_HEAD_INIT, .m_name = "op",
                                        .m_size = sizeof(function), .m_free = release_function};

static bool read_definition(function *own, PyObject *definition, PyObject **package)
{
    const char *op;
    PyObject *arguments;
    own->definition = Py_NewRef(definition);
    own->method = (PyMethodDef){.ml_meth = AS_METHOD(call_function),
                                .ml_flags = METH_FASTCALL | METH_KEYWORDS};
    if (!PyArg_ParseTuple(definition, "sUssO!iO", &op, package, &own->method.ml_name,
                          &own->method.ml_doc, &PyTuple_Type, &arguments, &own->positional_count,
                          &exchange_type))
        return false;
    own->op = rw_find_op(RW_TABLE, op);
    own->argument_count = (int)PyTuple_Size(arguments);
    for (int a = 0; a < own->argument_count; a++)
        if (!PyArg_ParseTuple(PyTuple_GetItem(arguments, a), "Uip", &own->arguments[a].name,
                              &own->arguments[a].slot, &own->arguments[a].required))
            return false;
    return true;
}

static PyObject *make_function(PyObject *module, PyObject *definition)
{
    (void)module;
    PyObject *holder = PyModule_Create(&holder_definition), *package, *made = NULL;
    function *own = holder ? PyModule_GetState(holder) : NULL;
    if (own && read_definition(own, definition, &package))
        made = PyCFunction_NewEx(&own->method, holder, package);
    Py_XDECREF(holder);
    return made;
}

/* ---- Settings ---- */

static PyObject *set_threads(PyObject *module, PyObject *arguments)
{
    (void)module;
    int threads;
    if (!PyArg_ParseTuple(arguments, "i:set_threads", &threads))
        return NULL;
    if (threads < 0)
        return PyErr_Format(PyExc_ValueError, "set_threads: threads is %d; it must be 0 or more",
                            threads);
    chosen_threads = threads;
    Py_RETURN_NONE;
}

static PyObject *get_threads(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    rw_context_set_threads(NULL, chosen_threads);
    return PyLong_FromLong(rw_context_threads(NULL));
}

PyMODINIT_FUNC PyInit__core(void) // NOLINT(bugprone-reserved-identifier): Python's rule
{
    static PyMethodDef methods[] = {
        {"describe_ops", describe_ops, METH_NOARGS, NULL},
        {"make_function", make_function, METH_VARARGS, NULL},
        {"set_threads", set_threads, METH_VARARGS,
         "set_threads(threads, /)\n--\n\nSets how many threads a call of this module may use. "
         "0 restores the default."},
        {"get_threads", get_threads, METH_NOARGS,
         "get_threads()\n--\n\nHow many threads a call of this module may use."},
        {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_core", .m_size = -1,
                                     .m_methods = methods};
    PyObject *module = create_tensor_type() ? PyModule_Create(&definition) : NULL;
    if (module && PyModule_AddStringConstant(module, "VERSION", RW_VERSION) < 0)
        Py_CLEAR(module);
    return module;
}
