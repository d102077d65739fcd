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

/* ---- Settings ---- */

/* The first declaration of a kind, or NULL. A file may have only one. */
static const declaration *find_setting(reporter *report, declaration_list file,
                                       declaration_kind kind)
{
    const declaration *first = NULL;
    EACH(each, file) {
        if ((*each)->kind == kind && first)
            report_error(report, (*each)->where,
                         "this file already has a %s declaration, on line %d",
                         kind == DECLARE_RANK ? "rank" : "library", line_number(first->where));
        else if ((*each)->kind == kind)
            first = *each;
    }
    return first;
}

static void complete_limits(reporter *report, declaration_list file)
{
    const declaration *setting = find_setting(report, file, DECLARE_RANK);
    const limits usual = setting ? setting->limits : (limits){.rank = MAX_RANK, .unroll = -1};
    const int unroll = usual.unroll < 0 ? DEFAULT_UNROLL : usual.unroll;
    EACH(each, file) {
        limits *own = &(*each)->limits;
        if ((*each)->kind == DECLARE_OP) {
            own->rank = own->rank < 0 ? usual.rank : own->rank;
            own->unroll = own->unroll >= 0 ? own->unroll : unroll < own->rank ? unroll : own->rank;
        }
        if (own->unroll > own->rank)
            report_error(report, own->unroll_at, "cannot unroll %d axes when the rank is %d",
                         own->unroll, own->rank);
    }
}

static bool is_identifier(const char *string)
{
    const char *allowed = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return *string && strspn(string, allowed) == strlen(string) && strcspn(string, "0123456789");
}

static void name_library(reporter *report, spec *out, const declaration *declared)
{
    const source *root = out->files.items[0];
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

/* ---- Files ---- */

declaration_list declarations_named(const spec *whole, const char *wanted)
{
    const declaration_list *found = value_of(&whole->by_name, wanted);
    return found ? *found : (declaration_list){0};
}

static void add_declaration(arena *memory, spec *out, declaration *fresh)
{
    APPEND(memory, out->declarations, fresh);
    if (!fresh->name.text)
        return;
    if (!value_of(&out->by_name, fresh->name.text))
        set_value(memory, &out->by_name, fresh->name.text, NEW(memory, declaration_list));
    declaration_list *namesakes = value_of(&out->by_name, fresh->name.text);
    APPEND(memory, *namesakes, fresh);
    EACH(variable, fresh->variables)
        if (fresh->kind != DECLARE_TYPES)
            set_value(memory, &out->variables, variable->name.text, fresh);
}

static declaration_list add_file(reporter *report, spec *out, const source *file)
{
    declaration_list own = {0};
    parse_file(report, file, &own);
    complete_limits(report, own);
    EACH(each, own)
        add_declaration(report->memory, out, *each);
    return own;
}

/* Leaves a file that cannot be read as a spec empty. */
static void prepare_text(reporter *report, spec *out, source *file, size_t length)
{
    const char *bytes = file->bytes, *byte_order_mark = "\xEF\xBB\xBF";
    /* Without a byte-order mark, it shows in the zeros beside each ASCII character. */
    if (starts_with(bytes, "\xFF\xFE") || starts_with(bytes, "\xFE\xFF") ||
        (length >= 4 && ((!bytes[0] && !bytes[2]) || (!bytes[1] && !bytes[3])))) {
        report_error(report, report->working_on, "this file is UTF-16; save it as UTF-8");
    } else if ((out->bytes += length) > MAX_SPEC_BYTES) {
        report_error(report, report->working_on, "a spec has at most %d MiB, with its imports",
                     MAX_SPEC_BYTES >> 20);
    } else {
        file->bytes += starts_with(bytes, byte_order_mark) ? strlen(byte_order_mark) : 0;
        file->length = (int)(bytes + length - file->bytes);
        find_lines(report->memory, file);
    }
}

static bool read_once(reporter *report, spec *out, const char *path)
{
    source *file = NEW(report->memory, source);
    const char *real = real_path(report->memory, path);
    *file = (source){path, real ? real : path, .number = out->files.count}; /* a pipe has none */
    EACH(known, out->files)
        if (same((*known)->real_path, file->real_path))
            return true;
    size_t length;
    file->bytes = read_file(report->memory, path, MAX_SPEC_BYTES, &length);
    if (!file->bytes)
        return false;
    APPEND(report->memory, out->files, file);
    report->working_on = (span){.source = file};
    prepare_text(report, out, file, length);
    const declaration *library = find_setting(report, add_file(report, out, file), DECLARE_LIBRARY);
    /* An imported file may be a library in its own right; only the root's name counts. */
    if (file->number == 0)
        name_library(report, out, library);
    return true;
}

void read_prelude(reporter *report, spec *out)
{
    out->prelude = out;
    add_file(report, out, &prelude);
}

bool read_spec(reporter *report, const char *path, spec *out)
{
    if (!read_once(report, out, path))
        return false;
    /* The list grows meanwhile. */
    for (int i = 0; i < out->declarations.count; i++) {
        const declaration *import = out->declarations.items[i];
        if (import->kind != DECLARE_IMPORT)
            continue;
        path = path_beside(report->memory, import->where.source->path, import->name.text);
        if (!read_once(report, out, path))
            report_error(report, import->name.where, "cannot read %s: %s", path, strerror(errno));
    }
    return true;
}
