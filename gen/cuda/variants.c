#include "variants.h"

#include "blocks.h"
#include "emit/names.h"

#include <inttypes.h>

typedef struct description {
    text *out;
    const program *whole;
    int folds;
    uint32_t read, reread; /* tensors: by some pass so far, and by more than one */
} description;

static const char *port_name(const description *d, int number)
{
    return port_in_cuda(d->out->memory, d->whole, number);
}

static void put_field(const description *d, int number)
{
    line(d->out, "%s %s;", type_in_cuda(d->whole->ports.items[number].type), port_name(d, number));
}

static void put_tensor_list(const description *d, const char *name, uint32_t tensors)
{
    string_list names = {0};
    for (int t = 0; t < 32; t++)
        if (tensors >> t & 1)
            APPEND(d->out->memory, names, port_name(d, t));
    list_line(d->out, format(d->out->memory, "using %s = list<", name), names, ">;");
}

static void put_function(const description *d, const char *head, const block *code)
{
    line(d->out, "%s {", head);
    print_cuda_block(d->out, d->whole, code);
    line(d->out, "}");
}

static void put_fold(const description *d, const stage *part)
{
    const int end = part->first_state + part->state_count;
    line(d->out, "struct state {");
    for (int number = part->first_state; number < end; number++)
        put_field(d, number);
    line(d->out, "};");
    put_function(d, "static RW_DEVICE state identity(RW_LAUNCH)", &part->identity);
    put_function(d, "template <class At> static RW_DEVICE state run(RW_ELEMENT, RW_STATE(a))",
                 &part->body);
    put_function(d, "static RW_DEVICE state merge(RW_LAUNCH, RW_STATE(a), RW_STATE(b))",
                 &part->merge);
    if (part->kind == STAGE_SCAN) {
        put_function(d, "template <class At> static RW_DEVICE void emit(RW_ELEMENT, RW_STATE(a))",
                     &part->emit);
        return;
    }
    line(d->out, "static RW_DEVICE void keep(line &known, state total) {");
    for (int number = part->first_state; number < end; number++)
        line(d->out, "known.%s = total.%s;", port_name(d, number), port_name(d, number));
    line(d->out, "}");
}

static void put_stage(description *d, const stage *part, const char *name)
{
    const uint32_t reads = tensors_read(d->whole, part);
    const uint32_t reread = part->kind == STAGE_FINISH ? 0 : reads & d->read;
    d->read |= part->kind == STAGE_FINISH ? 0 : reads;
    d->reread |= reread;
    put(d->out, "\n");
    if (part->kind == STAGE_FOLD)
        line(d->out, "struct %s : fold_stage<%d, 0x%" PRIx32 "> {", name, d->folds++, reread);
    else if (part->kind != STAGE_FINISH)
        line(d->out, "struct %s : %s_stage<0x%" PRIx32 "> {", name,
             part->kind == STAGE_MAP ? "map" : "scan", reread);
    else
        line(d->out, "struct %s : finish_stage {", name);
    put_tensor_list(d, "reads", reads);
    put_tensor_list(d, "writes", tensors_written(d->whole, part));
    if (has_states(part))
        put_fold(d, part);
    else
        put_function(d, "template <class At> static RW_DEVICE void run(RW_ELEMENT)", &part->body);
    line(d->out, "};");
}

static void put_ports(const description *d)
{
    uint32_t tensors = 0;
    EACH(each, d->whole->ports) {
        const int number = POSITION(each, d->whole->ports);
        if (each->kind != PORT_TENSOR)
            continue;
        line(d->out, "using %s = tensor<%d, %s>;", port_name(d, number), number,
             dtype_in_cuda(each->type));
        tensors |= UINT32_C(1) << number;
    }
    put_tensor_list(d, "tensors", tensors);
    line(d->out, "struct line {");
    EACH(each, d->whole->ports)
        if (each->kind != PORT_TENSOR)
            put_field(d, POSITION(each, d->whole->ports));
    line(d->out, "};");
}

static void put_variant(text *out, const instance *made, int number)
{
    arena *memory = out->memory;
    const variant *typed = made->typed;
    description d = {.out = out, .whole = made->whole};
    string_list types = {0}, stages = {0};
    EACH(type, typed->dtypes)
        APPEND(memory, types, dtypes[*type].name);
    const char *name = format(memory, "v%d_%s", number, join(memory, types, "_", "_"));
    put(out, "\n/* %s */\n", variant_title(memory, made->routine, typed));
    line(out, "struct %s {", name);
    put_ports(&d);
    EACH(part, d.whole->stages) {
        APPEND(memory, stages, format(memory, "stage%d", stages.count + 1));
        put_stage(&d, part, stages.items[stages.count - 1]);
    }
    put(out, "\n");
    list_line(out, "using stages = list<", stages, ">;");
    line(out, "static constexpr int unroll = %d;", typed->limits.unroll);
    line(out, "static constexpr uint32_t resident = 0x%" PRIx32 ";", d.reread);
    line(out, "};");
    line(out, "extern \"C\" constexpr rw_cuda_program %s = %s_program<%s>();", made->symbol,
         made->kind, name);
}

void write_cuda_variants(text *out, const library *whole, const instance_group *group)
{
    arena *memory = out->memory;
    const string_list users = group->instances.items[0]->users;
    if (group->owner)
        quote_declarations(out, whole, group->owner);
    else
        put(out, "/* Shared kernels of %s. */\n", join(memory, users, ", ", " and "));
    const char *space =
        group->owner ? private_symbol(memory, whole, "variants", group->owner)
                     : format(memory, "%s_0shared_%" PRIx64, whole->name, hash_of(group->name));
    put(out, "#include <rankwise-cuda/kernels.cuh>\n\nnamespace rankwise::%s {\n", space);
    EACH(each, group->instances)
        put_variant(out, *each, POSITION(each, group->instances));
    put(out, "\n}\n");
}
