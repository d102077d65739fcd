#include "settings.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static rw_settings settings;
static pthread_once_t settings_once = PTHREAD_ONCE_INIT;

const char *rw_isa_name(rw_isa isa)
{
    static const char *const names[RW_ISA_COUNT] = {"portable", "avx2", "avx512"};
    return (unsigned)isa < RW_ISA_COUNT ? names[isa] : "an unknown instruction set";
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
    return RW_ISA_PORTABLE;
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

static void read_settings(void)
{
    settings.isa = best_isa();
    const char *cap = variable("RANKWISE_ISA");
    if (*cap) {
        /* A name from another architecture, such as neon on x86, allows only portable code. */
        rw_isa named = RW_ISA_PORTABLE;
        for (rw_isa isa = RW_ISA_PORTABLE; isa < RW_ISA_COUNT; isa++)
            if (strcmp(cap, rw_isa_name(isa)) == 0)
                named = isa;
        settings.isa = named < settings.isa ? named : settings.isa;
    }
    long threads = strtol(variable("RANKWISE_THREADS"), NULL, 10);
    settings.threads = threads > 0 && threads <= INT_MAX ? (int)threads : 0;
    settings.trace = strtol(variable("RANKWISE_TRACE"), NULL, 10) != 0;
}

const rw_settings *rw_process_settings(void)
{
    pthread_once(&settings_once, read_settings);
    return &settings;
}
