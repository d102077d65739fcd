#include "catalogue.h"

#include "emit/names.h"
#include "lower/twins.h"

#include <inttypes.h>

typedef struct lister {
    arena *memory;
    const op *own;
    op_kernels *made;
    LIST(kernel_code *) codes;
    dictionary by_text, groups;
} lister;

int loops_of(const op *own, const variant *typed)
{
    int fewest = own->has_axes ? 2 : 1;
    return typed->limits.unroll > fewest ? typed->limits.unroll : fewest;
}

static kernel_code *find_code(lister *l, const char *anonymous)
{
    kernel_code *code = value_of(&l->by_text, anonymous);
    if (!code) {
        code = NEW(l->memory, kernel_code);
        code->hash = hash_of(anonymous);
        set_value(l->memory, &l->by_text, format(l->memory, "%s", anonymous), code);
        APPEND(l->memory, l->codes, code);
    }
    return code;
}

static bool same_ports(int_list a, int_list b)
{
    bool equal = a.count == b.count;
    for (int i = 0; equal && i < a.count; i++)
        equal = a.items[i] == b.items[i];
    return equal;
}

/* Variants often have one entry between them: every signed sum merges and finishes as i64. */
static int add_entry(lister *l, kernel_entry wanted, form shape)
{
    arena scratch = {0};
    text body = new_text(&scratch);
    wanted.shape = shape;
    /* An elementwise op shares with no other, since its smallest calls would feel the detour. */
    if (wanted.routine == l->own && !l->own->has_axes)
        put(&body, "/* %s */\n", l->own->name);
    const int_list ports = print_kernel(&body, wanted.within, wanted.part, shape,
                                        loops_of(wanted.routine, wanted.typed), ANONYMOUS);
    EACH(port, ports)
        APPEND(l->memory, wanted.ports, *port);
    kernel_code *code = wanted.code = find_code(l, body.bytes);
    arena_release(&scratch);
    EACH(known, l->made->entries)
        if (known->code == code && same_ports(known->ports, wanted.ports))
            return POSITION(known, l->made->entries);
    if (code->entry_count++ == 0)
        code->first = wanted;
    add_user(l->memory, &code->users, l->own);
    APPEND(l->memory, l->made->entries, wanted);
    return l->made->entries.count - 1;
}

static stage_kernels add_stage(lister *l, kernel_entry wanted)
{
    const stage *part = wanted.part;
    stage_kernels made = {.short_rows = -1, .pipeline = -1};
    if (part == wanted.within->stages.items && wanted.within == wanted.typed->programs.items &&
        has_pipeline(wanted.within, loops_of(wanted.routine, wanted.typed)))
        made.pipeline = add_entry(l, wanted, FORM_PIPELINE);
    if (!has_states(part)) {
        made.map = add_entry(l, wanted, part->kind == STAGE_MAP ? FORM_MAP : FORM_FINISH);
        made.across = made.pairs = made.map;
        made.along = part->kind == STAGE_MAP && wanted.routine->has_axes
                         ? add_entry(l, wanted, FORM_MAP_ALONG)
                         : made.map;
        if (!wanted.routine->has_axes &&
            has_short_rows(wanted.within, loops_of(wanted.routine, wanted.typed)))
            made.short_rows = add_entry(l, wanted, FORM_SHORT_ROWS);
        return made;
    }
    made.along = add_entry(l, wanted, FORM_ALONG);
    made.across = add_entry(l, wanted, FORM_ACROSS);
    made.pairs =
        wanted.routine->shared && part->kind == STAGE_FOLD && !has_full_buffer(wanted.within)
            ? add_entry(l, wanted, FORM_PAIRS)
            : made.across;
    made.map = add_entry(l, wanted, FORM_MERGE);
    if (has_short_scans(wanted.within, loops_of(wanted.routine, wanted.typed)))
        made.short_rows = add_entry(l, wanted, FORM_SHORT_SCANS);
    /* A variant's later programs are for long lines. */
    if (part == wanted.typed->programs.items->stages.items && has_windows(wanted.within))
        made.short_rows = add_entry(l, wanted, FORM_WINDOWS);
    return made;
}

static const char *describe_program(arena *memory, kernel_entry wanted)
{
    text key = new_text(memory);
    put(&key, "%d %d %" PRIx32 " %d\n", loops_of(wanted.routine, wanted.typed),
        wanted.routine->has_axes, wanted.routine->shared,
        wanted.within == wanted.typed->programs.items);
    EACH(each, wanted.within->ports)
        put(&key, "%d", each->contiguous);
    put_likeness(&key, wanted.within);
    return key.bytes;
}

/* Twins have the same kernels. */
static void add_program(lister *l, kernel_entry wanted, dictionary *by_likeness)
{
    const char *key = describe_program(l->memory, wanted);
    stage_kernels *stages = value_of(by_likeness, key);
    if (!stages) {
        stages = NEW_ARRAY(l->memory, stage_kernels, wanted.within->stages.count);
        set_value(l->memory, by_likeness, key, stages);
        EACH(part, wanted.within->stages) {
            wanted.part = part;
            stages[POSITION(part, wanted.within->stages)] = add_stage(l, wanted);
        }
    }
    for (int s = 0; s < wanted.within->stages.count; s++)
        APPEND(l->memory, l->made->stages, stages[s]);
}

static void list_op(lister *l)
{
    dictionary by_likeness = {0};
    const op_list routines = routines_of(l->own);
    EACH(routine, routines)
        EACH(typed, routine->variants)
            EACH(each, typed->programs)
                add_program(l, (kernel_entry){routine, typed, .within = for_cpu(each)},
                            &by_likeness);
}

static kernel_group *find_group(lister *l, catalogue *all, string_list users)
{
    arena *memory = l->memory;
    const char *name = group_name(memory, users);
    kernel_group *group = value_of(&l->groups, name);
    if (!group) {
        group = NEW(memory, kernel_group);
        *group = (kernel_group){name, .users = users};
        set_value(memory, &l->groups, name, group);
        APPEND(memory, all->groups, group);
    }
    return group;
}

catalogue list_kernels(arena *memory, const library *whole)
{
    catalogue made = {.by_op = NEW_ARRAY(memory, op_kernels, whole->ops.count)};
    lister *l = NEW(memory, lister);
    l->memory = memory;
    EACH(own, whole->ops) {
        l->own = own;
        l->made = &made.by_op[POSITION(own, whole->ops)];
        list_op(l);
    }
    EACH(each, l->codes) {
        kernel_code *code = *each;
        if (code->entry_count == 1)
            continue;
        code->symbol = format(memory, "%s_0%s_%s_%016" PRIx64, whole->name, code->users.items[0],
                              form_names[code->first.shape], code->hash);
        kernel_group *group = find_group(l, &made, code->users);
        APPEND(memory, group->codes, code);
    }
    return made;
}
