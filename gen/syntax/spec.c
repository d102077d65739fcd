#include "spec.h"

#include "capacity.h"
#include "parser.h"
#include "support/files.h"

#include <errno.h>
#include <string.h>

enum { DEFAULT_UNROLL = 3 };

static const char prelude_bytes[] = {
#include "prelude.inc"
    0};

static const source prelude = {
    .path = "prelude.rw", .bytes = prelude_bytes, .length = sizeof prelude_bytes - 1, .number = -1};

static bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

static void parse_source(reporter *report, spec *out, source *file)
{
    if (starts_with(file->bytes, "\xFF\xFE") || starts_with(file->bytes, "\xFE\xFF")) {
        file->length = 0;
        report_error(report, (span){.source = file}, "this file is UTF-16; save it as UTF-8");
        return;
    }
    const char *byte_order_mark = "\xEF\xBB\xBF";
    if (starts_with(file->bytes, byte_order_mark)) {
        file->bytes += strlen(byte_order_mark);
        file->length -= (int)strlen(byte_order_mark);
    }
    parse_file(report, file, &out->declarations);
}

static bool read_once(reporter *report, spec *out, const char *path)
{
    source *file = NEW(report->memory, source);
    size_t length;
    file->bytes = read_file(report->memory, path, &length);
    if (!file->bytes)
        return false;
    const char *real = real_path(report->memory, path);
    file->real_path = real ? real : path; /* a pipe has none */
    EACH(known, out->files)
        if (same((*known)->real_path, file->real_path))
            return true;
    file->path = path;
    file->length = (int)length;
    file->number = out->files.count;
    APPEND(report->memory, out->files, file);
    parse_source(report, out, file);
    return true;
}

static void read_imports(reporter *report, spec *out)
{
    /* The list grows meanwhile. */
    for (int i = 0; i < out->declarations.count; i++) {
        const declaration *import = out->declarations.items[i];
        if (import->kind != DECLARE_IMPORT)
            continue;
        const char *path =
            path_beside(report->memory, import->where.source->path, import->name.text);
        if (!read_once(report, out, path))
            report_error(report, import->name.where, "cannot read %s: %s", path, strerror(errno));
    }
}

/* A file's first declaration of a kind, or NULL. */
static const declaration *setting_of(const spec *whole, const source *file, declaration_kind kind)
{
    EACH(each, whole->declarations)
        if ((*each)->kind == kind && (*each)->where.source == file)
            return *each;
    return NULL;
}

static void check_settings(reporter *report, const spec *whole, const declaration *each)
{
    if (each->kind == DECLARE_LIBRARY || each->kind == DECLARE_RANK) {
        const declaration *first = setting_of(whole, each->where.source, each->kind);
        if (first != each)
            report_error(report, each->where, "this file already has a %s declaration, on line %d",
                         each->kind == DECLARE_RANK ? "rank" : "library",
                         line_number(first->where));
    }
    int rank = each->kind == DECLARE_OP ? limits_of(whole, each).rank : each->limits.rank;
    if (each->limits.unroll > rank)
        report_error(report, each->limits.unroll_at, "cannot unroll %d axes when the rank is %d",
                     each->limits.unroll, rank);
}

static bool is_identifier(const char *string)
{
    const char *allowed = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return *string && strspn(string, allowed) == strlen(string) && strcspn(string, "0123456789");
}

/* An imported file may be a library in its own right; only the root's name counts. */
static void name_library(reporter *report, spec *out)
{
    const source *root = out->files.items[0];
    const declaration *declared = setting_of(out, root, DECLARE_LIBRARY);
    const char *file = file_name(root->path), *dot = strrchr(file, '.');
    out->library = declared ? declared->name.text
                   : dot    ? format(report->memory, "%.*s", (int)(dot - file), file)
                            : file;
    span where = declared ? declared->name.where : (span){.source = root};
    if (!is_identifier(out->library)) {
        report_error(report, where, "the file's name, %s, cannot be a C prefix", out->library);
        report_note(report, "add a line such as: library my_ops");
    } else if (strlen(out->library) > MAX_NAME_LENGTH) {
        report_error(report, where, "a library's name has at most %d characters", MAX_NAME_LENGTH);
    }
}

bool read_spec(reporter *report, const char *path, spec *out)
{
    *out = (spec){0};
    parse_file(report, &prelude, &out->declarations);
    if (!read_once(report, out, path))
        return false;
    read_imports(report, out);
    EACH(each, out->declarations)
        check_settings(report, out, *each);
    name_library(report, out);
    return true;
}

limits limits_of(const spec *whole, const declaration *op)
{
    const declaration *setting = setting_of(whole, op->where.source, DECLARE_RANK);
    limits file = setting ? setting->limits : (limits){.rank = MAX_RANK, .unroll = -1};
    limits own = op->limits;
    if (own.rank < 0)
        own.rank = file.rank;
    if (own.unroll < 0) {
        int wanted = file.unroll < 0 ? DEFAULT_UNROLL : file.unroll;
        own.unroll = wanted < own.rank ? wanted : own.rank;
    }
    return own;
}
