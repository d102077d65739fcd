/* Running the tests' calls on a GPU, or on a shim for one. */
#include "mirror.h"
#include "target.h"
#include "values.h"

#include <rankwise-cuda/launch.h>
#include <stdlib.h>

static const struct {
    const char *name;
    rw_cuda_bounds limits;
} settings[] = {
    {"CUDA", RW_CUDA_USUAL_LIMITS},
    /* Grids overflow, indices take 64 bits, no line is resident, and all that can be are split. */
    {"cramped CUDA",
     {.blocks = 2, .splits = 11, .blocks_per_processor = 1 << 20, .steps_per_split = 1}},
};
static int setting;

bool choose_setting(int number)
{
    const bool exists = number < (int)(sizeof settings / sizeof *settings);
    setting = exists ? number : 0;
    rw_cuda_limits = settings[setting].limits;
    return exists;
}

const char *setting_name(void)
{
    return settings[setting].name;
}

rw_status call_on_target(const rw_op *op, rw_tensor *const *results, const rw_tensor *const *inputs,
                         const rw_scalar *params, rw_axes axes, bool second_time)
{
    return call_in_mirror(NULL, op, results, inputs, params, axes, second_time);
}

/* ---- Watching ---- */

enum { KERNELS_PER_VARIANT = 2 };

struct watch {
    const rw_op *real;
    rw_op op;
    rw_variant *variants;
    rw_cuda_program program;
    bool (*entered)[RW_CUDA_SKELETONS]; /* by variant */
};

static struct {
    const rw_cuda_program *real;
    bool *entered;
} spied;

#define DEFINE_SPY(name, skeleton)                   \
    static const void *name(void)                    \
    {                                                \
        spied.entered[skeleton] = true;              \
        return spied.real->kernels[skeleton].find(); \
    }
DEFINE_SPY(spy_on_map, RW_CUDA_MAP)
DEFINE_SPY(spy_on_tiled_map, RW_CUDA_TILED_MAP)
DEFINE_SPY(spy_on_rows, RW_CUDA_ROWS)
DEFINE_SPY(spy_on_columns, RW_CUDA_COLUMNS)
DEFINE_SPY(spy_on_pairs, RW_CUDA_PAIRS)

watch *start_watch(const rw_op *op)
{
    watch *own = allocate(1, sizeof *own);
    *own = (watch){op, *op, allocate(op->variant_count, sizeof *own->variants),
                   .entered = allocate(op->variant_count, sizeof *own->entered)};
    own->op.variants = own->variants;
    return own;
}

void end_watch(watch *own)
{
    free(own->variants);
    free(own->entered);
    free(own);
}

int count_programs(const rw_variant *variant)
{
    return variant->cuda != NULL;
}

const rw_op *aim_watch(watch *own, int variant, int program)
{
    for (int v = 0; v < own->op.variant_count; v++)
        own->variants[v] = own->real->variants[v];
    spied.real = &own->variants[variant].cuda[program];
    spied.entered = own->entered[variant];
    own->program = *spied.real;
    own->program.kernels[RW_CUDA_MAP].find = spy_on_map;
    own->program.kernels[RW_CUDA_TILED_MAP].find = spy_on_tiled_map;
    own->program.kernels[RW_CUDA_ROWS].find = spy_on_rows;
    own->program.kernels[RW_CUDA_COLUMNS].find = spy_on_columns;
    if (own->program.kernels[RW_CUDA_PAIRS].find)
        own->program.kernels[RW_CUDA_PAIRS].find = spy_on_pairs;
    own->variants[variant].cuda = &own->program;
    return &own->op;
}

int count_entered(const watch *own)
{
    int count = 0;
    for (int v = 0; v < own->op.variant_count; v++)
        for (int skeleton = 0; skeleton < RW_CUDA_SKELETONS; skeleton++)
            count += own->entered[v][skeleton];
    return count;
}

/* A map is tiled only for an input that can be transposed. */
int count_kernels(const watch *own)
{
    int count = 0;
    for (int v = 0; v < own->op.variant_count; v++) {
        const bool can_turn = own->op.input_count > 0 && own->real->variants[v].max_rank >= 2;
        count += KERNELS_PER_VARIANT - (!own->op.has_axes && !can_turn);
        count += own->real->variants[v].cuda->kernels[RW_CUDA_PAIRS].find &&
                 own->real->variants[v].max_rank >= 2;
    }
    return count;
}
