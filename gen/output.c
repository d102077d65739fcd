#include "output.h"

#include "support/files.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BANNER "Written by rankwise-gen. Edit the spec, not this file."
#define DRAFT ".draft"

static const char *const subdirectories[] = {"ops", "kernels", "cuda"};

static bool ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), wanted = strlen(suffix);
    return length >= wanted && same(string + length - wanted, suffix);
}

static const char *banner_of(const char *name)
{
    return ends_with(name, ".ninja") ? "# " BANNER : "/* " BANNER " */";
}

static bool has_banner(const char *name, const char *content)
{
    return strncmp(content, banner_of(name), strlen(banner_of(name))) == 0;
}

/* Writing a file takes many times its size, which need not be kept. */
static void end_file(output *out)
{
    if (out->files.count) {
        text *content = out->files.items[out->files.count - 1].content;
        content->bytes = format(out->memory, "%s", content->bytes);
        content->memory = NULL;
    }
    arena_release(&out->scratch);
}

text *add_file(output *out, const char *name)
{
    end_file(out);
    text *content = NEW(out->memory, text);
    *content = new_text(&out->scratch);
    set_value(out->memory, &out->wanted, name, content);
    put(content, "%s\n", banner_of(name));
    APPEND(out->memory, out->files, (output_file){name, content});
    return content;
}

static const char *path_of(const output *out, const char *name)
{
    return format(out->memory, "%s/%s", out->directory, name);
}

static const char *failure(const output *out, const char *verb, const char *path)
{
    const char *cause = strerror(errno);
    return format(out->memory, "cannot %s %s: %s", verb, path, cause);
}

static const char *draft_of(const output *out, const char *name)
{
    return format(out->memory, "%s.%ld" DRAFT, path_of(out, name), (long)getpid());
}

static const char *find_changes(output *out, output *changed)
{
    EACH(file, out->files) {
        const char *path = path_of(out, file->name);
        size_t length = 0;
        arena_release(&out->scratch);
        const char *old = read_file(&out->scratch, path, file->content->length, &length);
        if (!old && errno != ENOENT)
            return failure(out, "write", path);
        if (old && length > 0 && !has_banner(file->name, old))
            return format(out->memory,
                          "%s was not written by rankwise-gen, so it stays; move it, "
                          "or choose another directory",
                          path);
        if (!old || length != file->content->length || !same(old, file->content->bytes))
            APPEND(out->memory, changed->files, *file);
    }
    return NULL;
}

static const char *write_drafts(const output *changed)
{
    for (int i = 0; i < LENGTH(subdirectories); i++)
        if (!make_directories(changed->memory, path_of(changed, subdirectories[i])))
            return failure(changed, "create", path_of(changed, subdirectories[i]));
    EACH(file, changed->files)
        if (!write_file(draft_of(changed, file->name), file->content->bytes, file->content->length))
            return failure(changed, "write", path_of(changed, file->name));
    return NULL;
}

/* NAME.PID.draft, of a generator that was killed. It may be empty, and so have no banner. */
static bool is_abandoned(const output *out, const char *name)
{
    if (!ends_with(name, DRAFT))
        return false;
    char *stem = format(out->memory, "%.*s", (int)(strlen(name) - strlen(DRAFT)), name);
    char *dot = strrchr(stem, '.');
    const long writer = dot ? strtol(dot + 1, NULL, 10) : 0;
    return writer > 0 && kill((pid_t)writer, 0) != 0 && errno == ESRCH;
}

static bool is_stale(const output *out, const char *name, const char *suffix)
{
    if (!ends_with(name, suffix) || ends_with(name, DRAFT) || value_of(&out->wanted, name))
        return false;
    size_t length;
    const char *start = read_file(out->memory, path_of(out, name), sizeof BANNER, &length);
    return start && has_banner(name, start);
}

static void delete_stale(const output *out, const char *subdirectory, const char *suffix)
{
    DIR *listing = opendir(path_of(out, subdirectory));
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name =
            format(out->memory, "%s%s%s", subdirectory, *subdirectory ? "/" : "", entry->d_name);
        if (is_abandoned(out, name) || is_stale(out, name, suffix))
            remove(path_of(out, name));
    }
    closedir(listing);
}

const char *commit_output(output *out)
{
    end_file(out);
    output changed = {.memory = out->memory, .directory = out->directory};
    const char *fault = find_changes(out, &changed);
    arena_release(&out->scratch);
    if (!fault)
        fault = write_drafts(&changed);
    EACH(file, changed.files) {
        const char *draft = draft_of(out, file->name), *path = path_of(out, file->name);
        if (!fault && rename(draft, path) != 0)
            fault = failure(out, "replace", path);
        if (fault)
            remove(draft);
    }
    if (fault)
        return fault;
    delete_stale(out, "", "_ops.h");
    for (int i = 0; i < LENGTH(subdirectories); i++)
        delete_stale(out, subdirectories[i], "");
    return NULL;
}
