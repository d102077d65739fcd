#include "catalogue.h"

#include <inttypes.h>

enum { CODE_BUCKETS = 4096 };

typedef struct lister {
    arena *memory;
    const op *own;
    op_kernels *made;
    LIST(kernel_code *) codes;
    kernel_code *buckets[CODE_BUCKETS];
} lister;

int loops_of(const op *own, const variant *typed)
{
    int fewest = own->has_axes ? 2 : 1;
    return typed->limits.unroll > fewest ? typed->limits.unroll : fewest;
}

/* FNV-1a. Names made from it stay the same when other ops change, which spares recompiling. */
static uint64_t hash_of(const char *string)
{
    uint64_t hash = 0xCBF29CE484222325U;
    for (; *string; string++)
        hash = (hash ^ (unsigned char)*string) * 0x100000001B3U;
    return hash;
}

static kernel_code *find_code(lister *l, const char *anonymous)
{
    kernel_code **bucket = &l->buckets[hash_of(anonymous) % CODE_BUCKETS];
    for (kernel_code *known = *bucket; known; known = known->next)
        if (same(known->anonymous, anonymous))
            return known;
    kernel_code *made = NEW(l->memory, kernel_code);
    *made = (kernel_code){anonymous, .next = *bucket};
    APPEND(l->memory, l->codes, made);
    return *bucket = made;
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
    text body = new_text(l->memory);
    wanted.shape = shape;
    wanted.ports = print_kernel(&body, wanted.within, wanted.part, shape,
                                loops_of(wanted.routine, wanted.typed), ANONYMOUS);
    kernel_code *code = wanted.code = find_code(l, body.bytes);
    EACH(known, l->made->entries)
        if (known->code == code && same_ports(known->ports, wanted.ports))
            return POSITION(known, l->made->entries);
    if (code->entry_count++ == 0)
        code->first = wanted;
    if (!code->users.count || code->users.items[code->users.count - 1] != l->own->name)
        APPEND(l->memory, code->users, l->own->name);
    APPEND(l->memory, l->made->entries, wanted);
    return l->made->entries.count - 1;
}

static stage_kernels add_stage(lister *l, kernel_entry wanted)
{
    const stage *part = wanted.part;
    stage_kernels made = {0};
    if (!has_states(part)) {
        made.map = add_entry(l, wanted, part->kind == STAGE_MAP ? FORM_MAP : FORM_FINISH);
        return made;
    }
    made.along = add_entry(l, wanted, FORM_ALONG);
    made.across = add_entry(l, wanted, FORM_ACROSS);
    made.pairs =
        wanted.routine->shared && part->kind == STAGE_FOLD && !has_full_buffer(wanted.within)
            ? add_entry(l, wanted, FORM_PAIRS)
            : made.across;
    made.map = add_entry(l, wanted, FORM_MERGE);
    return made;
}

static void add_op(lister *l)
{
    const op_list routines = routines_of(l->own);
    EACH(routine, routines)
        EACH(typed, routine->variants)
            EACH(each, typed->programs)
                EACH(part, each->stages)
                    APPEND(l->memory, l->made->stages,
                           add_stage(l, (kernel_entry){routine, typed, each, .part = part}));
}

static kernel_group *find_group(arena *memory, catalogue *all, string_list users)
{
    const char *name =
        format(memory, "%s.%016" PRIx64, users.items[0], hash_of(join(memory, users, " ", " ")));
    EACH(known, all->groups)
        if (same(known->name, name))
            return known;
    APPEND(memory, all->groups, (kernel_group){name, .users = users});
    return &all->groups.items[all->groups.count - 1];
}

catalogue list_kernels(arena *memory, const library *whole)
{
    catalogue made = {.by_op = NEW_ARRAY(memory, op_kernels, whole->ops.count)};
    lister *l = NEW(memory, lister);
    l->memory = memory;
    EACH(own, whole->ops) {
        l->own = own;
        l->made = &made.by_op[POSITION(own, whole->ops)];
        add_op(l);
    }
    EACH(each, l->codes) {
        kernel_code *code = *each;
        if (code->entry_count == 1 || code->first.shape < FORM_ALONG)
            continue;
        code->symbol = format(memory, "%s_0%s_%s_%016" PRIx64, whole->name, code->users.items[0],
                              form_names[code->first.shape], hash_of(code->anonymous));
        kernel_group *group = find_group(memory, &made, code->users);
        APPEND(memory, group->codes, code);
    }
    return made;
}
