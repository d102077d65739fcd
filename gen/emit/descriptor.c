/* An op's descriptor, which tells the runtime all that it knows of the op, and its C function. */
#include "emit.h"
#include "support/quote.h"

#include <inttypes.h>

static void put_stage(text *out, const program *listed, const stage *part, stage_kernels kernels)
{
    static const char *const kinds[] = {"FOLD", "FINISH", "MAP"};
    const char *of_fold =
        format(out->memory, ", .along = %d, .across = %d, .first_state = %d, .state_count = %d",
               kernels.along, kernels.across, part->first_state, part->state_count);
    line(out, "{RW_STAGE_%s, 0x%" PRIx32 ", .map = %d%s},", kinds[part->kind],
         tensors_read(listed, &part->body) | tensors_written(listed, &part->body), kernels.map,
         part->kind == STAGE_FOLD ? of_fold : "");
}

static void put_buffers(text *out, const op *own, const program *listed)
{
    static const char *const kinds[] = {"", "STATE", "REDUCED", "FULL"};
    line(out, ".buffer_count = %d,", listed->ports.count - own->tensors.count);
    line(out, ".buffers = (const rw_buffer[]){");
    EACH(each, listed->ports)
        if (each->kind != PORT_TENSOR)
            line(out, "{RW_BUFFER_%s, %s}, /* %s */", kinds[each->kind],
                 dtype_symbol(out->memory, each->type), each->name);
    line(out, "},");
}

/* Returns the kernels of the next program. */
static const stage_kernels *put_program(text *out, const op *own, const variant *typed,
                                        const program *listed, const stage_kernels *kernels)
{
    int cost = 0;
    EACH(part, listed->stages)
        cost += part->kind == STAGE_FINISH ? 0 : cost_of(&part->body) * width_of(&part->body);
    line(out, "{");
    line(out, ".max_count = INT%d_MAX, .loops = %d, .cost = %d, .stage_count = %d,",
         listed->short_index ? 32 : 64, loops_of(own, typed), cost, listed->stages.count);
    line(out, ".stages = (const rw_stage[]){");
    EACH(part, listed->stages)
        put_stage(out, listed, part, *kernels++);
    line(out, "},");
    if (listed->ports.count > own->tensors.count)
        put_buffers(out, own, listed);
    line(out, "},");
    return kernels;
}

static void put_variants(text *out, const op *own, const char *on_cuda,
                         const stage_kernels *kernels)
{
    line(out, "static const rw_variant variants[] = {");
    EACH(typed, own->variants) {
        string_list types = {0};
        EACH(type, typed->dtypes)
            APPEND(out->memory, types, dtype_symbol(out->memory, *type));
        line(out, "{");
        list_line(out, ".dtypes = (const rw_dtype[]){", types, "},");
        line(out, ".max_rank = %d, .unroll = %d, .nonempty = %s, .in_order = %s,",
             typed->limits.rank, typed->limits.unroll, truth(typed->nonempty),
             truth(typed->in_order));
        line(out, ".cuda = RW_IF_CUDA(&%s[%d]),", on_cuda, POSITION(typed, own->variants));
        line(out, ".programs = (const rw_program[]){");
        EACH(listed, typed->programs)
            kernels = put_program(out, own, typed, listed, kernels);
        line(out, "},");
        line(out, "},");
    }
    line(out, "};");
}

/* ---- The signature ---- */

static bool is_concrete(const op *own, int t)
{
    EACH(typed, own->variants)
        if (typed->dtypes.items[t] != own->variants.items[0].dtypes.items[t])
            return false;
    return own->tensors.items[t].concrete;
}

/* Inputs promote together if they have the same dtype in every variant. */
static int group_of(const op *own, int t)
{
    for (int other = 0; other < t && !is_concrete(own, t); other++) {
        bool alike = !is_concrete(own, other);
        EACH(typed, own->variants)
            alike &= typed->dtypes.items[other] == typed->dtypes.items[t];
        if (alike)
            return other;
    }
    return t;
}

static void put_arguments(text *out, const op *own)
{
    const tensor *tensors = own->tensors.items;
    if (own->input_count) {
        line(out, ".inputs = (const rw_input_info[]){");
        for (int t = 0; t < own->input_count; t++)
            line(out, "{\"%s\", .kept = %s, .casts = RW_CASTS_%s, .group = %d},", tensors[t].name,
                 truth(tensors[t].reduced), is_concrete(own, t) ? "CONCRETE" : "PROMOTED",
                 group_of(own, t));
        line(out, "},");
    }
    line(out, ".results = (const rw_result_info[]){");
    for (int t = own->input_count; t < own->tensors.count; t++)
        line(out, "{\"%s\", .reduced = %s},", tensors[t].name, truth(tensors[t].reduced));
    line(out, "},");
    if (!own->params.count)
        return;
    line(out, ".params = (const rw_param_info[]){");
    EACH(each, own->params) {
        const char *value =
            each->has_default ? constant_in_c(out->memory, each->default_value) : "0";
        line(out, "{\"%s\", %s, .has_default = %s, .default_value = %s},", each->name,
             dtype_symbol(out->memory, each->type), truth(each->has_default),
             scalar_initialiser(out->memory, each->type, value));
    }
    line(out, "},");
}

static void put_function(text *out, const library *whole, const op *own)
{
    arena *memory = out->memory;
    string_list inputs = {0}, results = {0}, params = {0};
    for (int t = 0; t < own->tensors.count; t++)
        APPEND(memory, *(t < own->input_count ? &inputs : &results),
               tensor_variable(memory, own, t));
    EACH(each, own->params)
        APPEND(memory, params,
               scalar_initialiser(memory, each->type, format(memory, "param_%s", each->name)));
    put_prototype(out, whole, own, "");
    line(out, "{");
    list_line(out, "rw_tensor *const results[] = {", results, "};");
    if (inputs.count)
        list_line(out, "const rw_tensor *const inputs[] = {", inputs, "};");
    if (params.count)
        list_line(out, "const rw_scalar params[] = {", params, "};");
    line(out, "return rw_call_op(ctx, &%s, results, %s, %s, %s);",
         private_symbol(memory, whole, "op", own), inputs.count ? "inputs" : "NULL",
         params.count ? "params" : "NULL", own->has_axes ? "&axes" : "NULL");
    line(out, "}");
}

void write_descriptor(text *out, const library *whole, const op *own, const op_kernels *kernels)
{
    arena *memory = out->memory;
    const char *tables = private_symbol(memory, whole, "kernels", own);
    const char *on_cuda = private_symbol(memory, whole, "cuda", own);
    quote_declarations(out, whole, own);
    put(out, "#include <rankwise/program.h>\n\nRW_EACH_ISA(RW_DECLARE_KERNELS, %s)\n", tables);
    put(out, "extern const rw_cuda_program %s[];\n\n", on_cuda);
    put_variants(out, own, on_cuda, kernels->stages.items);
    put(out, "\n");
    line(out, "const rw_op %s = {", private_symbol(memory, whole, "op", own));
    line(out, ".name = \"%s\",", own->name);
    line(out, ".doc = %s,", c_string(memory, doc_of(memory, own)));
    line(out, ".input_count = %d, .result_count = %d, .param_count = %d, .has_axes = %s,",
         own->input_count, own->tensors.count - own->input_count, own->params.count,
         truth(own->has_axes));
    put_arguments(out, own);
    line(out, ".variant_count = %d, .variants = variants,", own->variants.count);
    line(out, ".kernels = &(const rw_kernels){%d, {RW_EACH_ISA(RW_LIST_KERNELS, %s)}},",
         kernels->count, tables);
    line(out, "};");
    put(out, "\n");
    put_function(out, whole, own);
}
