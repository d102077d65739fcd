/* The Ninja files. Their rules are in rules.ninja, which is installed with Rankwise. */
#include "emit.h"
#include "support/quote.h"

static const char *const instruction_sets[] = {"portable", "avx2", "avx512", "neon"};

static void put_regeneration(text *out, const build_paths *paths)
{
    arena *memory = out->memory;
    put(out, "build");
    EACH(output, paths->outputs)
        put(out, " $\n    $generated/%s", *output);
    put(out, ": generate");
    EACH(each, paths->specs)
        put(out, " %s", ninja_text(memory, *each));
    const char *root = paths->specs.items[0];
    root = root[0] == '-' ? format(memory, "./%s", root) : root;
    put(out, " | $prefix/bin/rankwise-gen\n  arguments = %s -o %s%s\n",
        ninja_text(memory, shell_word(memory, root)),
        ninja_text(memory, shell_word(memory, paths->directory)),
        paths->standalone ? "" : " --subninja");
    put(out, "\n# A spec that is gone is for the generator to complain of.\n");
    EACH(each, paths->specs)
        put(out, "build %s: phony\n", ninja_text(memory, *each));
}

static void put_cpu_kernels(text *out, const build_paths *paths)
{
    EACH(stem, paths->kernels) {
        put(out, " $\n   ");
        for (int i = 0; i < LENGTH(instruction_sets); i++)
            put(out, " $objects/%s/%s.o", instruction_sets[i], *stem);
    }
}

void write_manifest(text *out, const library *whole, const build_paths *paths)
{
    put(out, "generated = %s\n\n", ninja_text(out->memory, paths->directory));
    put_regeneration(out, paths);

    put(out, "\n");
    EACH(own, whole->ops)
        put(out, "build $objects/ops/%s.o: compile_generated $generated/ops/%s.c | $toolchain\n",
            own->name, own->name);
    EACH(stem, paths->kernels) {
        put(out, "\n");
        for (int i = 0; i < LENGTH(instruction_sets); i++) {
            const char *isa = instruction_sets[i];
            put(out,
                "build $objects/%s/%s.o: compile_%s $generated/kernels/%s.c | "
                "$objects/%s/simd.h.gch\n",
                isa, *stem, isa, *stem, isa);
        }
    }
    put(out, "\nbuild $objects/table.o: compile_generated $generated/table.c | $toolchain\n");
    put(out, "build $library: archive $objects/table.o");
    EACH(own, whole->ops)
        put(out, " $\n    $objects/ops/%s.o", own->name);
    put_cpu_kernels(out, paths);
    put(out, "\n\nbuild $objects/checks.o: compile_test $generated/checks.c | suite_headers\n");
}

void write_cuda_manifest(text *out, const library *whole, const build_paths *paths)
{
    put(out, "generated = %s\n\n", ninja_text(out->memory, paths->directory));
    EACH(own, whole->ops)
        put(out, "build $cuda/ops/%s.o: compile_for_cuda $generated/ops/%s.c | $toolchain\n",
            own->name, own->name);
    EACH(stem, paths->cuda_kernels)
        put(out, "build $cuda/kernels/%s.o: compile_cuda $generated/cuda/%s.cu | $cuda_toolchain\n",
            *stem, *stem);
    put(out, "\nbuild $cuda_library: archive $objects/table.o");
    EACH(own, whole->ops)
        put(out, " $\n    $cuda/ops/%s.o", own->name);
    EACH(stem, paths->cuda_kernels)
        put(out, " $\n    $cuda/kernels/%s.o", *stem);
    put_cpu_kernels(out, paths);
    put(out, "\n");
}

void write_build_file(text *out, const library *whole, const build_paths *paths)
{
    arena *memory = out->memory;
    put(out, "pipe = |\nprefix = %s\nquoted_prefix = %s\n", ninja_text(memory, paths->prefix),
        ninja_text(memory, shell_word(memory, paths->prefix)));
    put(out, "name = %s\n", whole->name);
    put(out, "include $prefix/share/rankwise/standalone.ninja\n");
}
