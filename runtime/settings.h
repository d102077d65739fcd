/* What the CPU and the environment decide for the whole process. */
#ifndef RW_SETTINGS_H
#define RW_SETTINGS_H

#include <rankwise.h>

typedef struct rw_settings {
    uint32_t isas; /* a bit for each that the CPU has and RANKWISE_ISA allows */
    rw_isa isa;    /* the best of those */
    int threads;   /* RANKWISE_THREADS, or 0 */
    bool trace;    /* RANKWISE_TRACE */
} rw_settings;

/* Read once, on first use. */
const rw_settings *rw_process_settings(void);

#endif
