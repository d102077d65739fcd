/* As much of Criterion as the tests need under qemu-user. Criterion itself starts each test by
 * executing the program again, which works only where the kernel is set up to run Arm binaries. */
#ifndef TESTS_ARM_CRITERION_H
#define TESTS_ARM_CRITERION_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* A test, or if it has no name, a suite's fixtures. */
typedef struct arm_test {
    const char *suite, *name;
    void (*run)(void), (*init)(void), (*fini)(void);
    int timeout; /* not kept to, since emulation is slow */
    int process;
    struct arm_test *next;
} arm_test;

void add_test(arm_test *test);
void report_failure(const char *file, int line, const char *condition, const char *format, ...);

#define ADD_TEST(id, ...)                                   \
    __attribute__((constructor)) static void add_##id(void) \
    {                                                       \
        static arm_test test = {__VA_ARGS__};               \
        add_test(&test);                                    \
    }
#define TestSuite(suite_, ...) ADD_TEST(suite_, .suite = #suite_, __VA_ARGS__)
#define Test(suite_, name_)                                                               \
    static void suite_##_##name_(void);                                                   \
    ADD_TEST(suite_##_##name_, .suite = #suite_, .name = #name_, .run = suite_##_##name_) \
    static void suite_##_##name_(void)

#define CHECK(condition, then, ...)                                         \
    do {                                                                    \
        if (!(condition)) {                                                 \
            report_failure(__FILE__, __LINE__, #condition, "" __VA_ARGS__); \
            then;                                                           \
        }                                                                   \
    } while (0)

#define cr_assert(condition, ...) CHECK(condition, exit(EXIT_FAILURE), __VA_ARGS__)
#define cr_assert_eq(a, b, ...) cr_assert((a) == (b), __VA_ARGS__)
#define cr_assert_fail(...) cr_assert(false, __VA_ARGS__)
#define cr_assert_leq(a, b, ...) cr_assert((a) <= (b), __VA_ARGS__)
#define cr_assert_not_null(a, ...) cr_assert((a) != NULL, __VA_ARGS__)

#define cr_expect(condition, ...) CHECK(condition, (void)0, __VA_ARGS__)
#define cr_expect_arr_eq(a, b, bytes, ...) cr_expect(memcmp(a, b, bytes) == 0, __VA_ARGS__)
#define cr_expect_eq(a, b, ...) cr_expect((a) == (b), __VA_ARGS__)
#define cr_expect_fail(...) cr_expect(false, __VA_ARGS__)
#define cr_expect_geq(a, b, ...) cr_expect((a) >= (b), __VA_ARGS__)
#define cr_expect_gt(a, b, ...) cr_expect((a) > (b), __VA_ARGS__)
#define cr_expect_leq(a, b, ...) cr_expect((a) <= (b), __VA_ARGS__)
#define cr_expect_lt(a, b, ...) cr_expect((a) < (b), __VA_ARGS__)
#define cr_expect_not(condition, ...) cr_expect(!(condition), __VA_ARGS__)
#define cr_expect_not_null(a, ...) cr_expect((a) != NULL, __VA_ARGS__)
#define cr_expect_null(a, ...) cr_expect((a) == NULL, __VA_ARGS__)
#define cr_expect_str_eq(a, b, ...) cr_expect(strcmp(a, b) == 0, __VA_ARGS__)

#endif
