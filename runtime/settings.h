/* What the CPU and the environment decide for the whole process. */
#ifndef RW_SETTINGS_H
#define RW_SETTINGS_H

#include <rankwise.h>

typedef struct rw_settings {
    rw_isa isa;  /* the best that the CPU has, capped by RANKWISE_ISA */
    int threads; /* RANKWISE_THREADS, or 0 */
    bool trace;  /* RANKWISE_TRACE */
} rw_settings;

/* Read once, on first use. */
const rw_settings *rw_process_settings(void);

#endif
