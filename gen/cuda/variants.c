#include "variants.h"

#include "blocks.h"
#include "emit/names.h"
#include "twins.h"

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

/* On a GPU the lanes share all that a pass loads, and a pass stores nothing. */
static bool has_pairs(const op *own, const variant *typed)
{
    for (int t = own->input_count; t < own->tensors.count; t++)
        if (!own->tensors.items[t].reduced)
            return false;
    bool folds = false;
    EACH(part, typed->programs.items[0].stages)
        folds |= part->kind == STAGE_FOLD;
    return folds && own->shared && own->shared == full_inputs_beside_kept(own);
}

/* What a variant's kernels are made from. */
typedef struct instance {
    const program *whole;
    const char *kind; /* of skeletons: map, lines or pairs */
    int unroll;
    const char *name;
} instance;

typedef LIST(instance) instance_list;

/* A GPU has arithmetic to spare, so it runs the last program, which keeps no full values and suits
 * every call. */
static instance instance_of(const op *own, const variant *typed)
{
    return (instance){&typed->programs.items[typed->programs.count - 1],
                      !own->has_axes          ? "map"
                      : has_pairs(own, typed) ? "pairs"
                                              : "lines",
                      typed->limits.unroll, NULL};
}

static const char *find_twin(instance_list written, instance wanted)
{
    EACH(known, written)
        if (same(known->kind, wanted.kind) && known->unroll == wanted.unroll &&
            are_twins(known->whole, wanted.whole))
            return known->name;
    return NULL;
}

/* Returns its name. */
static const char *put_variant(text *out, const op *own, const variant *typed, int number)
{
    arena *memory = out->memory;
    description d = {.out = out, .whole = instance_of(own, typed).whole};
    string_list types = {0}, stages = {0};
    EACH(type, typed->dtypes)
        APPEND(memory, types, dtypes[*type].name);
    const char *name = format(memory, "v%d_%s", number, join(memory, types, "_", "_"));
    put(out, "\n/* %s */\n", variant_title(memory, own, typed));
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
    return name;
}

int write_cuda_variants(text *out, const library *whole, const op *own)
{
    arena *memory = out->memory;
    const char *space = private_symbol(memory, whole, "variants", own);
    quote_declarations(out, whole, own);
    put(out, "#include <rankwise-cuda/kernels.cuh>\n\nnamespace rankwise::%s {\n", space);
    string_list programs = {0};
    instance_list written = {0};
    int kernels = 0;
    const op_list routines = routines_of(own);
    EACH(routine, routines) {
        EACH(typed, routine->variants) {
            instance made = instance_of(routine, typed);
            made.name = find_twin(written, made);
            if (!made.name) {
                made.name = put_variant(out, routine, typed, programs.count);
                APPEND(memory, written, made);
                kernels += has_pairs(routine, typed) ? 3 : 2;
            }
            APPEND(memory, programs, format(memory, "%s_program<%s>()", made.kind, made.name));
        }
    }
    put(out, "\n");
    line(out, "extern \"C\" constexpr rw_cuda_program %s[] = {",
         private_symbol(memory, whole, "cuda", own));
    EACH(each, programs)
        line(out, "%s,", *each);
    line(out, "{},"); /* an op may have no routine, and C++ no empty array */
    line(out, "};");
    put(out, "\n}\n");
    return kernels;
}
