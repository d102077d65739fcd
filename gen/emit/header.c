/* The header that users include, and the table that it declares. */
#include "emit.h"
#include "support/quote.h"

const char *doc_of(arena *memory, const op *own)
{
    string_list docs = {0};
    EACH(each, own->declarations)
        if ((*each)->doc && !contains(docs, (*each)->doc))
            APPEND(memory, docs, (*each)->doc);
    return join(memory, docs, "\n", "\n");
}

static void describe_tensors(text *about, const op *own)
{
    arena *memory = about->memory;
    EACH(each, own->tensors) {
        int t = POSITION(each, own->tensors);
        dtype_set taken = 0;
        EACH(typed, own->variants)
            taken |= ONLY(typed->dtypes.items[t]);
        const char *shape = t < own->input_count ? ", kept" : ", reduced";
        put(about, "%s%s%s: %s%s",
            t == 0                  ? ""
            : t == own->input_count ? " -> "
                                    : "; ",
            each->name, core_suffix(memory, own, t),
            taken == EVERY_DTYPE ? "any"
            : taken == REALS     ? "real"
                                 : describe_set(memory, taken),
            each->reduced ? shape : "");
    }
    EACH(each, own->params)
        if (each->has_default)
            put(about, "\nThe default for %s is %s.", each->name,
                constant_text(memory, each->default_value));
}

static void declare_op(text *out, const library *whole, const op *own)
{
    text about = new_text(out->memory);
    const char *doc = doc_of(out->memory, own);
    put(&about, "%s%s", doc, *doc ? "\n" : "");
    describe_tensors(&about, own);
    span where = own->declarations.items[0]->where;
    put(&about, "\nFrom %s:%d.", spec_name(out->memory, whole, where.source), line_number(where));
    put(out, "\n");
    put_comment(out, about.bytes);
    put_prototype(out, whole, own, ";");
}

void write_header(text *out, const library *whole)
{
    put(out, "#ifndef RANKWISE_LIBRARY_%s\n#define RANKWISE_LIBRARY_%s\n\n", whole->name,
        whole->name);
    put(out, "#include <rankwise.h>\n\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
    put(out, "/* Every op of this library, then a null pointer. */\n");
    put(out, "extern const rw_op *const %s_ops[];\n", whole->name);
    EACH(own, whole->ops)
        declare_op(out, whole, own);
    put(out, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
}

void write_table(text *out, const library *whole)
{
    put(out, "#include <rankwise.h>\n\n");
    EACH(own, whole->ops)
        line(out, "extern const rw_op %s;", private_symbol(out->memory, whole, "op", own));
    put(out, "\n");
    line(out, "const rw_op *const %s_ops[] = {", whole->name);
    EACH(own, whole->ops)
        line(out, "&%s,", private_symbol(out->memory, whole, "op", own));
    line(out, "NULL,");
    line(out, "};");
}
