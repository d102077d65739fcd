/* Runs each test in a forked process, but for those whose SUITE/NAME matches an argument. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "criterion/criterion.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static arm_test *tests;
static const arm_test *running;
static bool has_failed;

void add_test(arm_test *test)
{
    test->next = tests;
    tests = test;
}

void report_failure(const char *file, int line, const char *condition, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s/%s: %s:%d: %s: ", running->suite, running->name, file, line, condition);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    has_failed = true;
}

static int run_test(const arm_test *test)
{
    const arm_test *fixtures = running = test;
    for (const arm_test *each = tests; each; each = each->next)
        if (!each->name && strcmp(each->suite, test->suite) == 0)
            fixtures = each;
    if (fixtures->init)
        fixtures->init();
    test->run();
    if (fixtures->fini)
        fixtures->fini();
    return has_failed;
}

static bool is_left_out(const arm_test *test, char **patterns)
{
    if (!test->name)
        return true;
    char path[256];
    snprintf(path, sizeof path, "%s/%s", test->suite, test->name);
    while (*patterns && fnmatch(*patterns, path, FNM_EXTMATCH) != 0)
        patterns++;
    return *patterns;
}

static bool next_has_passed(void)
{
    int status;
    const pid_t ended = wait(&status);
    if (ended < 0)
        return false;
    for (const arm_test *test = tests; test; test = test->next)
        if (test->process == ended && status != 0)
            fprintf(stderr, "%s/%s failed, with wait status %d\n", test->suite, test->name, status);
    return status == 0;
}

int main(int count, char **words)
{
    (void)count;
    const long jobs = sysconf(_SC_NPROCESSORS_ONLN);
    int started = 0, ended = 0, passed = 0;
    for (arm_test *test = tests; test; test = test->next) {
        if (is_left_out(test, words + 1))
            continue;
        for (; started - ended >= jobs; ended++)
            passed += next_has_passed();
        started++;
        /* After a plain fork, the runtime would keep to one thread. */
        test->process = _Fork();
        if (test->process == 0)
            return run_test(test);
    }
    for (; ended < started; ended++)
        passed += next_has_passed();
    printf("%s: %d of %d tests passed\n", words[0], passed, started);
    return !started || passed < started;
}
