#include "settings.h"

#include "numbers.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static rw_settings settings;
static pthread_once_t settings_once = PTHREAD_ONCE_INIT;

static const struct {
    const char *name;
    rw_isa extends;
} isas[RW_ISA_COUNT] = {
    [RW_ISA_PORTABLE] = {"portable", RW_ISA_PORTABLE},
    [RW_ISA_AVX2] = {"avx2", RW_ISA_PORTABLE},
    [RW_ISA_AVX512] = {"avx512", RW_ISA_AVX2},
    [RW_ISA_NEON] = {"neon", RW_ISA_PORTABLE},
};

const char *rw_isa_name(rw_isa isa)
{
    return (unsigned)isa < RW_ISA_COUNT ? isas[isa].name : "an unknown instruction set";
}

static uint32_t isas_up_to(rw_isa last)
{
    uint32_t included = RW_BIT(RW_ISA_PORTABLE);
    for (rw_isa isa = last; isa != RW_ISA_PORTABLE; isa = isas[isa].extends)
        included |= RW_BIT(isa);
    return included;
}

/* The features match the compiler flags in share/configure.sh. Every CPU with AVX2 and FMA has
 * F16C, which some compilers cannot ask about, and every one with AVX-512 has BMI2. */
static rw_isa best_isa(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return RW_ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return RW_ISA_AVX2;
#endif
#ifdef __aarch64__
    return RW_ISA_NEON;
#else
    return RW_ISA_PORTABLE;
#endif
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

static void read_settings(void)
{
    settings.isas = isas_up_to(best_isa());
    const char *cap = variable("RANKWISE_ISA");
    if (*cap) {
        /* A name from another architecture, such as neon on x86, allows only portable code. */
        rw_isa named = RW_ISA_PORTABLE;
        for (rw_isa isa = RW_ISA_PORTABLE; isa < RW_ISA_COUNT; isa++)
            if (strcmp(cap, rw_isa_name(isa)) == 0)
                named = isa;
        settings.isas &= isas_up_to(named);
    }
    RW_EACH_BIT(isa, settings.isas)
        settings.isa = (rw_isa)isa;
    long threads = strtol(variable("RANKWISE_THREADS"), NULL, 10);
    settings.threads = threads > 0 && threads <= INT_MAX ? (int)threads : 0;
    settings.trace = strtol(variable("RANKWISE_TRACE"), NULL, 10) != 0;
}

const rw_settings *rw_process_settings(void)
{
    pthread_once(&settings_once, read_settings);
    return &settings;
}
