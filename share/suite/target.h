/* Where the tests run their calls. A test program links one of on_cpu.c and on_cuda.c. */
#ifndef SUITE_TARGET_H
#define SUITE_TARGET_H

#include <rankwise.h>

/* A back end has several settings: instruction sets on the CPU, and limits on a GPU. This puts the
 * default context in one, or is false after the last. */
bool choose_setting(int number);
const char *setting_name(void);

/* rw_call in the default context, for tensors on the CPU. The second time, something differs that
 * must change no bit of the results: the thread count, or where the tensors lie. */
rw_status call_on_target(const rw_op *op, rw_tensor *const *results, const rw_tensor *const *inputs,
                         const rw_scalar *params, rw_axes axes, bool second_time);

/* ---- Watching which of an op's kernels are entered ---- */

typedef struct watch watch;

watch *start_watch(const rw_op *op);
void end_watch(watch *own);

/* A variant may have several programs. */
int count_programs(const rw_variant *variant);
/* Gives a stand-in for the op, in which that variant runs that program in the current setting. */
const rw_op *aim_watch(watch *own, int variant, int program);

int count_entered(const watch *own);
int count_kernels(const watch *own);

#endif
