#include "generate.h"

#include "cuda/variants.h"
#include "emit/emit.h"
#include "output.h"
#include "support/files.h"

#include <errno.h>
#include <string.h>

static text *add_kernels(output *out, build_paths *paths, const char *stem)
{
    APPEND(out->memory, paths->kernels, stem);
    return add_file(out, format(out->memory, "kernels/%s.c", stem));
}

static void add_sources(output *out, const library *whole, build_paths *paths)
{
    arena *memory = out->memory;
    write_header(add_file(out, format(memory, "%s_ops.h", whole->name)), whole);
    const catalogue listed = list_kernels(memory, whole);
    EACH(group, listed.groups)
        write_shared_kernels(add_kernels(out, paths, (*group)->name), *group);
    const cuda_catalogue on_cuda = list_instances(memory, whole);
    EACH(group, on_cuda.groups) {
        APPEND(memory, paths->cuda_kernels, (*group)->name);
        write_cuda_variants(add_file(out, format(memory, "cuda/%s.cu", (*group)->name)), whole,
                            *group);
    }
    for (int i = 0; i < whole->ops.count; i++) {
        const op *own = &whole->ops.items[i];
        write_kernels(add_kernels(out, paths, own->name), whole, own, &listed.by_op[i]);
        write_descriptor(add_file(out, format(memory, "ops/%s.c", own->name)), whole, own,
                         &listed.by_op[i], on_cuda.by_op[i]);
    }
    write_table(add_file(out, "table.c"), whole);
    write_checks(add_file(out, "checks.c"), whole);
}

/* The generator is PREFIX/bin/rankwise-gen. */
static const char *find_prefix(arena *memory, const char *command)
{
    const char *self = find_program(memory, command);
    return self ? real_path(memory, path_beside(memory, self, "..")) : NULL;
}

/* Specs are named from where Ninja runs, so a project can move with its output. */
static const char *find_paths(const output *out, const library *whole, const char *command,
                              build_paths *paths)
{
    arena *memory = out->memory;
    const char *base = paths->standalone ? out->directory : ".";
    if (!make_directories(memory, out->directory) || !(base = real_path(memory, base)))
        return format(memory, "cannot create %s: %s", out->directory, strerror(errno));
    paths->directory = paths->standalone ? "." : out->directory;
    paths->prefix = paths->standalone ? find_prefix(memory, command) : "";
    if (!paths->prefix)
        return format(memory, "cannot find where rankwise-gen is installed: %s", strerror(errno));
    EACH(file, whole->source->files)
        APPEND(memory, paths->specs, relative_path(memory, base, (*file)->real_path));
    const char *all = format(memory, "%s %s %s", paths->prefix, paths->directory,
                             join(memory, paths->specs, " ", " "));
    return strpbrk(all, "\r\n") ? "Ninja cannot name a path that holds a line break" : NULL;
}

const char *generate(arena *memory, const library *whole, const char *directory, bool standalone,
                     const char *command)
{
    output out = {.memory = memory, .directory = directory};
    build_paths paths = {.standalone = standalone};
    const char *fault = find_paths(&out, whole, command, &paths);
    if (fault)
        return fault;
    add_sources(&out, whole, &paths);
    /* The Ninja files come last: once they are new, so is everything that they name. */
    write_cuda_manifest(add_file(&out, "cuda.ninja"), whole, &paths);
    text *manifest = add_file(&out, "kernels.ninja");
    EACH(file, out.files)
        APPEND(memory, paths.outputs, file->name);
    write_manifest(manifest, whole, &paths);
    if (standalone)
        write_build_file(add_file(&out, "build.ninja"), whole, &paths);
    return commit_output(&out);
}
