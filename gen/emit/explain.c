/* What each op of a spec became, for people to read. */
#include "cuda/catalogue.h"
#include "emit.h"

static const char *describe_stages(arena *memory, const variant *typed)
{
    static const char *const kinds[] = {"fold", "finish", "map", "scan"};
    const program *fastest = typed->programs.items;
    string_list stages = {0};
    EACH(part, fastest->stages) {
        string_list states = {0};
        for (int s = 0; s < part->state_count; s++)
            APPEND(memory, states, fastest->ports.items[part->first_state + s].name);
        APPEND(memory, stages,
               states.count
                   ? format(memory, "%s(%s)", kinds[part->kind], join(memory, states, ", ", ", "))
                   : kinds[part->kind]);
    }
    return join(memory, stages, ", ", ", ");
}

static const char *describe_step(arena *memory, const op *own, const step *part)
{
    static const char *const kinds[] = {NULL, "copy", "look-up", "nth", "smallest", "largest"};
    const char *work =
        part->kind == RW_STEP_ROUTINE
            ? describe_stages(memory, own->routines.items[part->routine].variants.items)
            : kinds[part->kind];
    if (part->sums)
        return format(memory, "%s along the stretched axes", work);
    if (!part->along)
        return work;
    return format(memory, "%s along %s", work,
                  part->along == ALONG_REDUCED_AXES
                      ? "the axes"
                      : core_name(memory, own, core_number(part->along)));
}

static const char *describe_recipe(arena *memory, const op *own, const recipe *listed)
{
    string_list sizes = {0}, steps = {0};
    EACH(each, own->cores) {
        const int size = listed->unrolled[POSITION(each, own->cores)];
        if (size && each->name)
            APPEND(memory, sizes, format(memory, "%s = %d", each->name, size));
    }
    if (may_be_stretched(own) && !listed->sums)
        APPEND(memory, sizes,
               format(memory, "%s is not stretched", own->tensors.items[own->gradient.input].name));
    EACH(part, listed->steps)
        APPEND(memory, steps, describe_step(memory, own, part));
    const char *work = join(memory, steps, "; ", "; ");
    return sizes.count ? format(memory, "if %s: %s", join(memory, sizes, ", ", ", "), work) : work;
}

static string_list describe_work(arena *memory, const op *own, const variant *typed)
{
    string_list lines = {0};
    EACH(listed, typed->recipes)
        APPEND(memory, lines, describe_recipe(memory, own, listed));
    if (!typed->recipes.count)
        APPEND(memory, lines, describe_stages(memory, typed));
    return lines;
}

static int count_cuda_kernels(arena *memory, instance_list used)
{
    const instance_list distinct = distinct_instances(memory, used);
    int count = 0;
    EACH(each, distinct)
        count += same((*each)->kind, "pairs") ? 3 : 2;
    return count;
}

static void explain_op(text *out, const library *whole, const op *own, const op_kernels *kernels,
                       instance_list on_cuda)
{
    arena *memory = out->memory;
    put_prototype(out, whole, own, ";");
    /* Variants that follow one another with the same stages share one listing of them. */
    EACH(typed, own->variants) {
        const string_list work = describe_work(memory, own, typed);
        const bool last = POSITION(typed, own->variants) + 1 == own->variants.count;
        put(out, "  dtypes   %s\n", variant_title(memory, own, typed));
        if (last || !same(join(memory, work, "\n", "\n"),
                          join(memory, describe_work(memory, own, typed + 1), "\n", "\n")))
            EACH(each, work)
                put(out, "  stages   %s\n", *each);
    }
    put(out, "  kernels  up to %d for each CPU instruction set, %d for CUDA\n",
        kernels->entries.count, count_cuda_kernels(memory, on_cuda));
}

void write_explanation(text *out, const library *whole)
{
    const catalogue listed = list_kernels(out->memory, whole);
    const cuda_catalogue on_cuda = list_instances(out->memory, whole);
    for (int i = 0; i < whole->ops.count; i++) {
        put(out, "%s", i ? "\n" : "");
        explain_op(out, whole, &whole->ops.items[i], &listed.by_op[i], on_cuda.by_op[i]);
    }
}
