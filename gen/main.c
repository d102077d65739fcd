/* rankwise-gen: compiles a spec, and writes a library's sources. */
#include "compile.h"
#include "emit/emit.h"
#include "generate.h"

#include <errno.h>
#include <getopt.h>
#include <rankwise.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { EXIT_USAGE = 2, GO_ON = -1, STACK_BYTES = 100 << 20 };

static const char help[] =
    "Usage: rankwise-gen SPEC.rw -o DIRECTORY\n"
    "       rankwise-gen --check SPEC.rw\n"
    "       rankwise-gen --explain SPEC.rw\n"
    "\n"
    "Turns a spec into C kernels, a header and a build.ninja. Then `ninja -C DIRECTORY` builds "
    "the\n"
    "library, and `ninja -C DIRECTORY test` tests it.\n"
    "\n"
    "  -o, --output DIRECTORY  where to write; made if it is missing\n"
    "      --check             report the spec's errors, and write nothing\n"
    "      --explain           show each op's signature, dtypes, stages and kernel count\n"
    "      --subninja          write no build.ninja: a larger build includes kernels.ninja\n"
    "  -h, --help              show this\n"
    "      --version           show the version\n";

typedef struct options {
    const char *command, *spec, *directory;
    bool check_only, explain, subninja;
} options;

static int refuse_usage(const char *fault)
{
    if (fault)
        fprintf(stderr, "rankwise-gen: error: %s\n", fault);
    fputs("Usage: rankwise-gen SPEC.rw -o DIRECTORY; --help says more.\n", stderr);
    return EXIT_USAGE;
}

/* Gives the exit status, or GO_ON. */
static int read_options(int count, char **words, options *chosen)
{
    static const struct option known[] = {{"output", required_argument, NULL, 'o'},
                                          {"check", no_argument, NULL, 'c'},
                                          {"subninja", no_argument, NULL, 's'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"version", no_argument, NULL, 'v'},
                                          {"explain", no_argument, NULL, 'e'},
                                          {0}};
    for (int option; (option = getopt_long(count, words, "o:h", known, NULL)) != -1;) {
        switch (option) {
        case 'o': chosen->directory = optarg; break;
        case 'c': chosen->check_only = true; break;
        case 'e': chosen->explain = true; break;
        case 's': chosen->subninja = true; break;
        case 'h': return fputs(help, stdout) < 0;
        case 'v': return puts("rankwise-gen " RW_VERSION) < 0;
        default: return refuse_usage(NULL);
        }
    }
    if (optind != count - 1)
        return refuse_usage(optind == count ? "no spec is given"
                                            : "give one spec; it may import others");
    chosen->spec = words[optind];
    chosen->check_only |= chosen->explain && !chosen->directory;
    if (!chosen->check_only && !(chosen->directory && *chosen->directory))
        return refuse_usage("give an output directory with -o, or use --check");
    return GO_ON;
}

static int run(arena *memory, const options *chosen)
{
    reporter report = {.memory = memory};
    const library *whole =
        compile_spec(&report, compile_prelude(&report), chosen->spec, MAX_COMPILING_BYTES);
    if (!whole) {
        fprintf(stderr, "rankwise-gen: error: cannot read %s: %s\n", chosen->spec, strerror(errno));
        return EXIT_FAILURE;
    }
    print_diagnostics(&report, stderr);
    if (!report.errors && chosen->explain) {
        text explanation = new_text(memory);
        write_explanation(&explanation, whole);
        fputs(explanation.bytes, stdout);
    }
    if (report.errors || chosen->check_only)
        return report.errors ? EXIT_FAILURE : EXIT_SUCCESS;

    const char *fault =
        generate(memory, whole, chosen->directory, !chosen->subninja, chosen->command);
    if (fault)
        fprintf(stderr, "rankwise-gen: error: %s\n", fault);
    return fault ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* Steps recurse along a formula, and the longest takes more stack than is usual. */
static void enlarge_stack(void)
{
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur < STACK_BYTES) {
        stack.rlim_cur = stack.rlim_max < STACK_BYTES ? stack.rlim_max : STACK_BYTES;
        setrlimit(RLIMIT_STACK, &stack);
    }
}

int main(int count, char **words)
{
    enlarge_stack();
    options chosen = {.command = words[0]};
    int status = read_options(count, words, &chosen);
    if (status != GO_ON)
        return status;
    arena memory = {0};
    status = run(&memory, &chosen);
    arena_release(&memory);
    return status;
}
