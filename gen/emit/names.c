#include "names.h"

#include "support/files.h"
#include "support/quote.h"

#include <inttypes.h>

const char *op_symbol(arena *memory, const library *whole, const op *own)
{
    return format(memory, "%s_%s", whole->name, own->name);
}

const char *private_symbol(arena *memory, const library *whole, const char *kind, const op *own)
{
    return format(memory, "%s_0%s_%s", whole->name, kind, own->name);
}

void add_user(arena *memory, string_list *users, const op *own)
{
    if (!users->count || users->items[users->count - 1] != own->name)
        APPEND(memory, *users, own->name);
}

const char *group_name(arena *memory, string_list users)
{
    return format(memory, "%s.%016" PRIx64, users.items[0], hash_of(join(memory, users, " ", " ")));
}

/* The prefixes keep users' names apart from C's keywords and macros. */
const char *tensor_variable(arena *memory, const op *own, int t)
{
    if (t >= own->input_count && own->tensors.count == own->input_count + 1)
        return "out";
    return format(memory, "%s_%s", t < own->input_count ? "in" : "out", own->tensors.items[t].name);
}

void put_prototype(text *out, const library *whole, const op *own, const char *ending)
{
    arena *memory = out->memory;
    string_list arguments = {0};
    APPEND(memory, arguments, "rw_context *ctx");
    for (int t = own->input_count; t < own->tensors.count; t++)
        APPEND(memory, arguments, format(memory, "rw_tensor *%s", tensor_variable(memory, own, t)));
    for (int t = 0; t < own->input_count; t++)
        APPEND(memory, arguments,
               format(memory, "const rw_tensor *%s", tensor_variable(memory, own, t)));
    EACH(each, own->params)
        APPEND(memory, arguments,
               format(memory, "%s param_%s",
                      each->type == BOOL ? "bool" : dtypes[each->type].c_type, each->name));
    if (own->has_axes)
        APPEND(memory, arguments, "rw_axes axes");
    list_line(out, format(memory, "rw_status %s(", op_symbol(memory, whole, own)), arguments,
              format(memory, ")%s", ending));
}

const char *dtype_symbol(arena *memory, dtype type)
{
    return format(memory, "RW_%s", upper_case(memory, dtypes[type].name));
}

const char *scalar_initialiser(arena *memory, dtype type, const char *value)
{
    return format(memory, "{.%s = %s}", type == BOOL ? "boolean" : dtypes[type].name, value);
}

const char *truth(bool value)
{
    return value ? "true" : "false";
}

string_list decimals(arena *memory, const int *numbers, int count)
{
    string_list written = {0};
    for (int i = 0; i < count; i++)
        APPEND(memory, written, format(memory, "%d", numbers[i]));
    return written;
}

const char *core_name(arena *memory, const op *own, int number)
{
    const core *axis = &own->cores.items[number];
    return axis->name ? axis->name : format(memory, "%d", axis->size);
}

const char *core_suffix(arena *memory, const op *own, int t)
{
    string_list names = {0};
    EACH(number, own->tensors.items[t].cores)
        APPEND(memory, names, core_name(memory, own, *number));
    return names.count ? format(memory, "[%s]", join(memory, names, ", ", ", ")) : "";
}

const char *variant_title(arena *memory, const op *own, const variant *typed)
{
    string_list inputs = {0}, results = {0};
    EACH(type, typed->dtypes) {
        string_list *side = POSITION(type, typed->dtypes) < own->input_count ? &inputs : &results;
        APPEND(memory, *side, dtypes[*type].name);
    }
    return format(memory, "%s(%s) -> %s", own->name, join(memory, inputs, ", ", ", "),
                  join(memory, results, ", ", ", "));
}

const char *spec_name(arena *memory, const library *whole, const source *file)
{
    const char *root = whole->source->files.items[0]->real_path;
    int length = (int)(file_name(root) - root) - 1;
    return relative_path(memory, format(memory, "%.*s", length > 0 ? length : 1, root),
                         file->real_path);
}

void quote_declarations(text *out, const library *whole, const op *own)
{
    EACH(each, own->declarations) {
        text quoted = new_text(out->memory);
        put(&quoted, "From %s:\n", spec_name(out->memory, whole, (*each)->where.source));
        for (const char *c = span_text(out->memory, (*each)->where); *c; c++)
            if (*c != '\r' || c[1] != '\n')
                put(&quoted, "%c", *c == '\r' ? '\n' : *c);
        put_comment(out, quoted.bytes);
    }
}
