#include "options.h"

#include <getopt.h>
#include <inttypes.h>
#include <rw_ops.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2, TINY_DOMAIN = 100 };

static bool is_chosen(const workload *work, char **words)
{
    for (char **word = words; *word; word++)
        if (strstr(work->name, *word))
            return true;
    return !*words;
}

/* A tiny workload is there for the cost of a call, so it stays tiny. */
static workload enlarge(workload work, int64_t elements)
{
    rw_tensor tensors[MOST_INPUTS];
    const rw_tensor *inputs[MOST_INPUTS];
    for (int i = 0; i < MOST_INPUTS; i++) {
        tensors[i] = rw_tensor_wrap(NULL, RW_U8, work.shapes[i]);
        inputs[i] = &tensors[i];
    }
    rw_iter domain;
    if (rw_iter_init(&domain, MOST_INPUTS, inputs) || domain.count < TINY_DOMAIN ||
        domain.count > elements)
        return work;
    for (rw_shape *shape = work.shapes; shape < work.shapes + MOST_INPUTS; shape++)
        if (shape->rank == domain.shape.rank && shape->sizes[0] > 1)
            shape->sizes[0] *= elements / domain.count;
    work.products *= elements / domain.count;
    return work;
}

static void print_as_json(const workload *work)
{
    printf("{\"name\": \"%s\", \"op\": \"%s\", \"inputs\": [", work->name, work->op);
    for (int i = 0; i < rw_find_op(rw_ops, work->op)->input_count; i++) {
        printf("%s{\"dtype\": \"%s\", \"transposed\": %s, \"shape\": [", i ? ", " : "",
               rw_dtype_name(input_dtype(work, i)), work->transposed && i == 1 ? "true" : "false");
        for (int axis = 0; axis < work->shapes[i].rank; axis++)
            printf("%s%" PRId64, axis ? ", " : "", work->shapes[i].sizes[axis]);
        printf("]}");
    }
    printf("], \"products\": %" PRId64 ", \"axes\": [", work->products);
    for (int i = 0; i < work->axes.count; i++)
        printf("%s%d", i ? ", " : "", work->axes.list[i]);
    printf(work->param ? "], \"params\": [%g]}\n" : "], \"params\": []}\n", work->param);
}

int run_benchmark(benchmark chosen, int count, char **words)
{
    static const struct option known[] = {{"list", no_argument, NULL, 'l'},
                                          {"check", no_argument, NULL, 'c'},
                                          {"elements", required_argument, NULL, 'e'},
                                          {0}};
    bool listed = false, timed = true;
    for (int option; (option = getopt_long(count, words, "", known, NULL)) != -1;) {
        switch (option) {
        case 'l': listed = true; break;
        case 'c': timed = false; break;
        case 'e': chosen.elements = strtoll(optarg, NULL, 0); break;
        default:
            fputs("Usage: bench [--list] [--check] [--elements N] [WORD...]\n", stderr);
            return EXIT_USAGE;
        }
    }
    if (timed && !listed)
        chosen.print_heading();
    int status = EXIT_SUCCESS;
    for (const workload *work = workloads; work->name; work++) {
        const workload sized = enlarge(*work, chosen.elements);
        if (!is_chosen(work, words + optind))
            continue;
        if (listed) {
            print_as_json(&sized);
        } else if (!chosen.run(&sized, timed)) {
            fprintf(stderr, "bench: %s: the results differ\n", work->name);
            status = EXIT_FAILURE;
        }
        fflush(stdout);
    }
    return status;
}
