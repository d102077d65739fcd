/* Making and checking small tensors. They end at a guard page, and last as long as the test. */
#ifndef TESTS_TENSORS_H
#define TESTS_TENSORS_H

#include "guarded.h"
#include "scenes.h"
#include "target.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <math.h>
#include <rw_ops.h>
#include <string.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof(__typeof__(*(array)))))

/* Runs a statement in each of the target's settings. */
#define IN_EACH_SETTING() for (int setting = 0; choose_setting(setting); setting++)

/* An RW_NEW tensor. */
rw_tensor *new_result(void);
/* Full of canaries. */
rw_tensor *blank(rw_dtype dtype, rw_shape shape);
rw_tensor *filled(rw_dtype dtype, rw_shape shape, double value);
/* first, first + 1, and so on, in row-major order. */
rw_tensor *counting(rw_dtype dtype, rw_shape shape, double first);
rw_tensor *tensor_of(rw_dtype dtype, rw_shape shape, int count, const double *values);
#define TENSOR(dtype, shape, ...) tensor_of(dtype, shape, RW_LIST(double, __VA_ARGS__))
#define VECTOR(dtype, ...) TENSOR(dtype, RW_SHAPE(RW_LIST_LENGTH(double, __VA_ARGS__)), __VA_ARGS__)

rw_tensor *permuted(const rw_tensor *tensor, rw_axes order);
rw_tensor *sliced(const rw_tensor *tensor, int axis, int64_t start, int64_t stop, int64_t step);
rw_tensor *stretched(const rw_tensor *tensor, rw_shape shape);

/* By row-major position. Here and above, a complex element is two values. */
double value_at(const rw_tensor *tensor, int64_t position);
void set_value(const rw_tensor *tensor, int64_t position, double value);
/* Whether a blank tensor still is. */
bool is_untouched(const rw_tensor *tensor);

/* Each of these says what is wrong, or gives no words. With no tolerance, -0 is not 0. */
words compare_values(const rw_tensor *tensor, double tolerance, int count, const double *wanted);
words compare_shape(const rw_tensor *tensor, rw_shape wanted);
words compare_refusal(rw_status got, rw_status wanted, const char *message);

#define EXPECT_NO_FAULT(comparison)                                          \
    do {                                                                     \
        words fault = comparison;                                            \
        cr_expect(!fault.text[0], "%s (on %s)", fault.text, setting_name()); \
    } while (0)
#define EXPECT_NEAR(tensor, tolerance, ...) \
    EXPECT_NO_FAULT(compare_values(tensor, tolerance, RW_LIST(double, __VA_ARGS__)))
#define EXPECT_VALUES(tensor, ...) EXPECT_NEAR(tensor, 0, __VA_ARGS__)
#define EXPECT_SHAPE(tensor, ...) EXPECT_NO_FAULT(compare_shape(tensor, RW_SHAPE(__VA_ARGS__)))
#define EXPECT_REFUSAL(call, status, message) \
    EXPECT_NO_FAULT(compare_refusal(call, status, message))
#define ASSERT_OK(call) cr_assert_eq(call, RW_OK, "%s", rw_last_error())

#endif
