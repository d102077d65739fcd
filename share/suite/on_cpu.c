/* Running the tests' calls on the CPU. */
#include "target.h"
#include "values.h"

#include <rankwise/program.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 3 };

bool choose_setting(int number)
{
    for (int isa = 0; isa < RW_ISA_COUNT; isa++)
        if (rw_context_set_isa(NULL, (rw_isa)isa) == RW_OK && number-- == 0)
            return true;
    return false;
}

const char *setting_name(void)
{
    return rw_isa_name(rw_context_isa(NULL));
}

rw_status call_on_target(const rw_op *op, rw_tensor *const *results, const rw_tensor *const *inputs,
                         const rw_scalar *params, rw_axes axes, bool second_time)
{
    rw_context_set_threads(NULL, second_time ? THREADS : 1);
    return rw_call(NULL, op, results, inputs, params, axes);
}

/* ---- Watching ---- */

struct watch {
    const rw_op *real;
    bool available[RW_ISA_COUNT];
    bool *entered[RW_ISA_COUNT]; /* by kernel */
    /* The stand-in */
    rw_op op;
    rw_variant *variants;
    rw_program programs[4];
    rw_kernels kernels;
    rw_kernel **table;
};

/* A kernel has no room for a closure, so each that is watched needs a function of its own. */
/* clang-format off */
#define EACH_SPY(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
/* clang-format on */
enum { SPIES = 16 };

static struct {
    rw_kernel *real;
    bool *entered;
} spied[SPIES];

#define DEFINE_SPY(n)                                               \
    static void spy_##n(const rw_tile *tile, const rw_port *ports)  \
    {                                                               \
        __atomic_store_n(spied[n].entered, true, __ATOMIC_RELAXED); \
        spied[n].real(tile, ports);                                 \
    }
#define LIST_SPY(n) spy_##n,
EACH_SPY(DEFINE_SPY)
static rw_kernel *const spies[SPIES] = {EACH_SPY(LIST_SPY)};

watch *start_watch(const rw_op *op)
{
    watch *own = allocate(1, sizeof *own);
    *own = (watch){.real = op,
                   .op = *op,
                   .variants = allocate(op->variant_count, sizeof(rw_variant)),
                   .table = allocate(op->kernels->count, sizeof(rw_kernel *))};
    own->op.variants = own->variants;
    own->op.kernels = &own->kernels;
    for (int isa = 0; isa < RW_ISA_COUNT; isa++) {
        own->entered[isa] = allocate(op->kernels->count, sizeof(bool));
        own->kernels.by_isa[isa] = own->table;
        own->available[isa] = rw_context_set_isa(NULL, (rw_isa)isa) == RW_OK;
    }
    return own;
}

void end_watch(watch *own)
{
    for (int isa = 0; isa < RW_ISA_COUNT; isa++)
        free(own->entered[isa]);
    free(own->variants);
    free(own->table);
    free(own);
}

static bool suits_every_call(const rw_program *program)
{
    for (int b = 0; b < program->buffer_count; b++)
        if (program->buffers[b].kind == RW_BUFFER_FULL)
            return false;
    return program->max_count == INT64_MAX;
}

int count_programs(const rw_variant *variant)
{
    int count = 1;
    while (!suits_every_call(&variant->programs[count - 1]))
        count++;
    return count;
}

/* Some call must enter each kernel of the stages, and a pipeline wherever there are any. */
static bool must_enter(const rw_variant *variant, const rw_program *program, rw_isa isa, int kernel)
{
    for (int s = 0; s < program->stage_count; s++) {
        const rw_stage *stage = &program->stages[s];
        if (kernel == stage->map || kernel == stage->along || kernel == stage->across ||
            kernel == stage->pairs)
            return true;
    }
    return program->pipeline.exists && kernel == program->pipeline.kernel &&
           variant->max_rank > 1 && (isa == RW_ISA_AVX2 || isa == RW_ISA_AVX512);
}

/* The spies go to the program's first kernels that are yet to be entered. */
static void post_spies(watch *own, const rw_variant *variant, rw_isa isa)
{
    rw_kernel *const *real = own->real->kernels->by_isa[isa];
    const int count = own->real->kernels->count;
    memcpy(own->table, real, (size_t)count * sizeof *real);
    for (int kernel = 0, posted = 0; kernel < count && posted < SPIES; kernel++) {
        if (own->entered[isa][kernel] || !must_enter(variant, own->programs, isa, kernel))
            continue;
        spied[posted].real = real[kernel];
        spied[posted].entered = &own->entered[isa][kernel];
        own->table[kernel] = spies[posted++];
    }
}

/* The stand-in counts as so costly that even a small call is shared among threads. */
const rw_op *aim_watch(watch *own, int variant, int program)
{
    const rw_variant *real = &own->real->variants[variant];
    memcpy(own->variants, own->real->variants, (size_t)own->op.variant_count * sizeof *real);
    own->variants[variant].programs = own->programs;
    for (int p = program; p < count_programs(real); p++) {
        own->programs[p - program] = real->programs[p];
        own->programs[p - program].cost = 4000;
    }
    post_spies(own, real, rw_context_isa(NULL));
    return &own->op;
}

int count_entered(const watch *own)
{
    int count = 0;
    for (int isa = 0; isa < RW_ISA_COUNT; isa++)
        for (int kernel = 0; kernel < own->real->kernels->count; kernel++)
            count += own->entered[isa][kernel];
    return count;
}

static bool has_kernel(const rw_op *op, rw_isa isa, int kernel)
{
    for (const rw_variant *own = op->variants; own < op->variants + op->variant_count; own++)
        for (int p = 0; p < count_programs(own); p++)
            if (must_enter(own, &own->programs[p], isa, kernel))
                return true;
    return false;
}

/* The routines of an op share one table, so each has only some of its kernels. */
int count_kernels(const watch *own)
{
    int count = 0;
    for (int isa = 0; isa < RW_ISA_COUNT; isa++)
        for (int kernel = 0; own->available[isa] && kernel < own->real->kernels->count; kernel++)
            count += has_kernel(own->real, (rw_isa)isa, kernel);
    return count;
}
