/* An op's descriptor, which tells the runtime all that it knows of the op, and its C function. */
#include "cpu/loops.h"
#include "emit.h"
#include "support/quote.h"

#include <inttypes.h>

static void put_stage(text *out, const program *listed, const stage *part, stage_kernels kernels)
{
    static const char *const kinds[] = {"FOLD", "FINISH", "MAP", "SCAN"};
    static const char *const verdicts[] = {"", ", .verdict = RW_VERDICT_FALSE",
                                           ", .verdict = RW_VERDICT_TRUE"};
    const char *states =
        format(out->memory, ", .first_state = %d, .state_count = %d%s", part->first_state,
               part->state_count, verdicts[find_verdict(listed, part)]);
    line(out, "{RW_STAGE_%s, 0x%" PRIx32 ", .map = %d, .along = %d, .across = %d, .pairs = %d%s},",
         kinds[part->kind], tensors_read(listed, part) | tensors_written(listed, part), kernels.map,
         kernels.along, kernels.across, kernels.pairs, has_states(part) ? states : "");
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

static void put_costs(text *out, const program *listed)
{
    enum { SEARCH_COST = 3 }; /* for each byte of an element */
    enum { SCAN_MERGES = 3 }; /* that join the lanes of a vector */
    int cost = 0, cost_along = 0, merge_cost = 0;
    bool rounds = false;
    EACH(part, listed->stages) {
        if (part->kind == STAGE_FINISH)
            continue;
        const int own = cost_of(&part->body) * width_of(&part->body) +
                        cost_of(&part->emit) * width_of(&part->emit);
        const node *searched = find_search(listed, part).elements;
        cost += own;
        cost_along += searched ? SEARCH_COST * dtypes[searched->type].size : own;
        if (part->kind == STAGE_SCAN)
            cost_along += SCAN_MERGES * cost_of(&part->merge) * width_of(&part->merge);
        if (cost_of(&part->merge) > merge_cost)
            merge_cost = cost_of(&part->merge);
        rounds |= may_round(&part->merge);
    }
    line(out, ".cost = %d, .cost_along = %d, .merge_cost = %d, .rounds = %s,", cost, cost_along,
         merge_cost, rounds ? "true" : "false");
}

/* Returns the kernels of the next program. */
static const stage_kernels *put_program(text *out, const op *own, const variant *typed,
                                        const program *listed, const stage_kernels *kernels)
{
    line(out, "{");
    line(out, ".max_count = INT%d_MAX, .loops = %d, .stage_count = %d,",
         listed->short_index ? 32 : 64, loops_of(own, typed), listed->stages.count);
    put_costs(out, for_cpu(listed));
    if (is_bare_fold(listed))
        line(out, ".bare = true,");
    if (own->shared)
        line(out, ".shared = 0x%" PRIx32 ",", own->shared);
    if (listed->ports.items[0].contiguous)
        line(out, ".contiguous = 0x1,");
    if (kernels->short_rows >= 0)
        line(out, ".short_rows = {.kernel = %d, .lane_bytes = %d},", kernels->short_rows,
             width_of(&for_cpu(listed)->stages.items->body));
    if (kernels->pipeline >= 0)
        line(out, ".pipeline = {.kernel = %d, .exists = true},", kernels->pipeline);
    line(out, ".stages = (const rw_stage[]){");
    EACH(part, listed->stages)
        put_stage(out, listed, part, *kernels++);
    line(out, "},");
    if (listed->ports.count > own->tensors.count)
        put_buffers(out, own, listed);
    line(out, "},");
    return kernels;
}

/* How far the descriptors so far have got in the op's kernels and its programs for CUDA. */
typedef struct cursor {
    const stage_kernels *kernels;
    instance *const *on_cuda;
} cursor;

static void put_variants(text *out, const op *own, cursor *next)
{
    line(out, ".variant_count = %d, .variants = (const rw_variant[]){", own->variants.count);
    EACH(typed, own->variants) {
        string_list types = {0};
        EACH(type, typed->dtypes)
            APPEND(out->memory, types, dtype_symbol(out->memory, *type));
        line(out, "{");
        list_line(out, ".dtypes = (const rw_dtype[]){", types, "},");
        line(out, ".max_rank = %d, .unroll = %d, .nonempty = %s, .in_order = %s,",
             typed->limits.rank, typed->limits.unroll, truth(typed->nonempty & ALONG_REDUCED_AXES),
             truth(typed->in_order));
        /* With recipes, it only says that their routines have kernels. */
        line(out, ".cuda = RW_IF_CUDA(&%s),",
             typed->recipes.count ? "(const rw_cuda_program){0}" : (*next->on_cuda++)->symbol);
        if (typed->recipes.count) {
            line(out, ".nonempty_cores = 0x%" PRIx32 ",", typed->nonempty / core_axis(0));
            put_recipes(out, own, typed);
        } else {
            line(out, ".programs = (const rw_program[]){");
            EACH(listed, typed->programs)
                next->kernels = put_program(out, own, typed, listed, next->kernels);
            line(out, "},");
        }
        line(out, "},");
    }
    line(out, "},");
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

static const char *core_members(arena *memory, const tensor *own)
{
    if (!own->cores.count)
        return "";
    const string_list numbers = decimals(memory, own->cores.items, own->cores.count);
    return format(memory, ", .cores = {%d, {%s}}", numbers.count,
                  join(memory, numbers, ", ", ", "));
}

static void put_cores(text *out, const op *own)
{
    if (!own->cores.count)
        return;
    line(out, ".core_count = %d, .cores = (const rw_core_info[]){", own->cores.count);
    EACH(each, own->cores) {
        const core *leader = leader_of(own, each->leader);
        line(out, "{%s, .leader = %d, .size = %d, .param = %d, .among = 0x%" PRIx32 "},",
             each->name ? c_string(out->memory, each->name) : "NULL", each->leader, leader->size,
             leader->param, each->among);
    }
    line(out, "},");
}

static void put_arguments(text *out, const op *own)
{
    const tensor *tensors = own->tensors.items;
    if (own->input_count) {
        line(out, ".inputs = (const rw_input_info[]){");
        for (int t = 0; t < own->input_count; t++)
            line(out, "{\"%s\", .kept = %s, .casts = RW_CASTS_%s, .group = %d%s},", tensors[t].name,
                 truth(tensors[t].reduced), is_concrete(own, t) ? "CONCRETE" : "PROMOTED",
                 group_of(own, t), core_members(out->memory, &tensors[t]));
        line(out, "},");
    }
    line(out, ".results = (const rw_result_info[]){");
    for (int t = own->input_count; t < own->tensors.count; t++)
        line(out, "{\"%s\", .reduced = %s%s},", tensors[t].name, truth(tensors[t].reduced),
             core_members(out->memory, &tensors[t]));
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

static void put_members(text *out, const op *own, const char *name, cursor *next)
{
    line(out, ".name = \"%s\", .kernels = &kernels,", name);
    line(out, ".input_count = %d, .result_count = %d, .param_count = %d,", own->input_count,
         own->tensors.count - own->input_count, own->params.count);
    line(out, ".has_axes = %s, .scans = %s,", truth(own->has_axes), truth(own->scans));
    if (own->gradient.of)
        line(out, ".gradient = {\"%s\", .input = %d, .cotangent_count = %d},", own->gradient.of,
             own->gradient.input, own->gradient.cotangent_count);
    put_arguments(out, own);
    put_cores(out, own);
    put_variants(out, own, next);
}

/* They go by the op's name, since the runtime's messages are about the op. */
static void put_routines(text *out, const op *own, cursor *next)
{
    line(out, "static const rw_op routines[] = {");
    EACH(routine, own->routines) {
        line(out, "{");
        put_members(out, routine, own->name, next);
        line(out, "},");
    }
    line(out, "};");
    put(out, "\n");
}

void write_descriptor(text *out, const library *whole, const op *own, const op_kernels *kernels,
                      instance_list on_cuda)
{
    arena *memory = out->memory;
    const char *tables = private_symbol(memory, whole, "kernels", own);
    const instance_list distinct = distinct_instances(memory, on_cuda);
    quote_declarations(out, whole, own);
    put(out, "#include <rankwise/recipe.h>\n\nRW_EACH_ISA(RW_DECLARE_KERNELS, %s)\n", tables);
    EACH(each, distinct)
        put(out, "extern const rw_cuda_program %s;\n", (*each)->symbol);
    put(out, "\nstatic const rw_kernels kernels = {%d, {RW_EACH_ISA(RW_LIST_KERNELS, %s)}};\n\n",
        kernels->entries.count, tables);
    cursor next = {kernels->stages.items, on_cuda.items};
    if (own->routines.count)
        put_routines(out, own, &next);
    line(out, "const rw_op %s = {", private_symbol(memory, whole, "op", own));
    line(out, ".doc = %s,", c_string(memory, doc_of(memory, own)));
    if (own->routines.count)
        line(out, ".routines = routines,");
    put_members(out, own, own->name, &next);
    line(out, "};");
    put(out, "\n");
    put_function(out, whole, own);
}
