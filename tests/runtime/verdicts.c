/* A fold that stops at its verdict gives what it would have given by going on. */
#include "support/large.h"

enum { LINES = 5, LINE = 150001 };

typedef rw_status fold(rw_context *ctx, rw_tensor *out, const rw_tensor *x, rw_axes axes);

/* Line 0 has the verdict at its start. The next ones have it later, and the last at `last`, if that
 * is in it. */
static void decide(fold *op, bool verdict, const rw_tensor *x, int64_t last)
{
    const int64_t places[LINES] = {0, 3, 777, LINE / 2, last};
    for (int line = 0; line < LINES && places[line] < LINE; line++)
        set_value(x, line * (int64_t)LINE + places[line], verdict);
    IN_EACH_SETTING() {
        for (int threads = 1; threads <= 3; threads += 2) {
            rw_tensor *out = new_result();
            ASSERT_OK(rw_context_set_threads(NULL, threads));
            ASSERT_OK(op(NULL, out, x, RW_AXES(1)));
            EXPECT_VALUES(out, verdict, verdict, verdict, verdict, verdict == (last < LINE));
        }
    }
}

static void decide_in_each_layout(fold *op, rw_dtype dtype, bool verdict)
{
    const int64_t lasts[] = {1, 40000, LINE - 1, LINE};
    for (int i = 0; i < LENGTH(lasts); i++) {
        decide(op, verdict, filled(dtype, RW_SHAPE(LINES, LINE), !verdict), lasts[i]);
        decide(op, verdict, permuted(filled(dtype, RW_SHAPE(LINE, LINES), !verdict), RW_AXES(1, 0)),
               lasts[i]);
    }
}

Test(verdicts, one_element_decides_its_own_line_of_any_and_no_other)
{
    decide_in_each_layout(rw_any, RW_BOOL, true);
    decide_in_each_layout(rw_any, RW_F32, true);
}

Test(verdicts, one_element_decides_its_own_line_of_all_and_no_other)
{
    decide_in_each_layout(rw_all, RW_BOOL, false);
    decide_in_each_layout(rw_all, RW_I64, false);
}

Test(verdicts, a_long_line_that_is_decided_at_once_wakes_no_thread)
{
    enum { LONG = 3000017 };
    const int64_t places[] = {0, 777, LONG / 2, LONG - 1, LONG};
    ASSERT_OK(rw_context_set_threads(NULL, 3));
    for (int i = 0; i < LENGTH(places); i++) {
        const rw_tensor *x = filled(RW_BOOL, RW_SHAPE(LONG), false);
        if (places[i] < LONG)
            set_value(x, places[i], true);
        int tasks = 0;
        ASSERT_OK(rw_context_set_executor(NULL, run_in_turn, &tasks));
        rw_tensor *out = new_result();
        ASSERT_OK(rw_any(NULL, out, x, RW_AXES(0)));
        EXPECT_VALUES(out, places[i] < LONG);
        cr_expect_eq(tasks > 0, places[i] > 777);
    }
}
