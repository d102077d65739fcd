#include "catalogue.h"

#include "emit/names.h"
#include "lower/twins.h"

#include <inttypes.h>

/* On a GPU the lanes share all that a pass loads, and a pass stores nothing. */
static bool has_pairs(const op *own, const variant *typed)
{
    for (int t = own->input_count; t < own->tensors.count; t++)
        if (!own->tensors.items[t].reduced)
            return false;
    bool folds = false;
    EACH(part, typed->programs.items[0].stages)
        folds |= part->kind == STAGE_FOLD;
    return folds && own->shared && own->shared == full_inputs_beside_kept(own);
}

/* A GPU has arithmetic to spare, so it runs the last program, which keeps no full values and suits
 * every call. */
static instance *find_instance(arena *memory, const library *whole, const op *own,
                               const variant *typed, dictionary *known)
{
    const char *kind = !own->has_axes ? "map" : has_pairs(own, typed) ? "pairs" : "lines";
    const program *last = &typed->programs.items[typed->programs.count - 1];
    arena scratch = {0};
    text likeness = new_text(&scratch);
    put(&likeness, "%s %d\n", kind, typed->limits.unroll);
    put_likeness(&likeness, last);
    instance *found = value_of(known, likeness.bytes);
    if (!found) {
        found = NEW(memory, instance);
        *found = (instance){
            own, typed, last, kind,
            .symbol = format(memory, "%s_0cuda_%016" PRIx64, whole->name, hash_of(likeness.bytes))};
        set_value(memory, known, format(memory, "%s", likeness.bytes), found);
    }
    arena_release(&scratch);
    return found;
}

static instance_list list_op(arena *memory, const library *whole, const op *own, dictionary *known)
{
    instance_list listed = {0};
    const op_list routines = routines_of(own);
    EACH(routine, routines) {
        EACH(typed, routine->variants) {
            instance *found = find_instance(memory, whole, routine, typed, known);
            add_user(memory, &found->users, own);
            APPEND(memory, listed, found);
        }
    }
    return listed;
}

instance_list distinct_instances(arena *memory, instance_list all)
{
    instance_list distinct = {0};
    dictionary seen = {0};
    EACH(each, all) {
        if (!value_of(&seen, (*each)->symbol))
            APPEND(memory, distinct, *each);
        set_value(memory, &seen, (*each)->symbol, *each);
    }
    return distinct;
}

/* Groups the instances that an op is the first to use. */
static void add_groups(arena *memory, cuda_catalogue *all, const op *own, instance_list used)
{
    dictionary groups = {0};
    EACH(each, used) {
        const string_list users = (*each)->users;
        if (users.items[0] != own->name)
            continue;
        const char *name = users.count == 1 ? own->name : group_name(memory, users);
        instance_group *group = value_of(&groups, name);
        if (!group) {
            group = NEW(memory, instance_group);
            *group = (instance_group){name, .owner = users.count == 1 ? own : NULL};
            set_value(memory, &groups, name, group);
            APPEND(memory, all->groups, group);
        }
        APPEND(memory, group->instances, *each);
    }
}

cuda_catalogue list_instances(arena *memory, const library *whole)
{
    cuda_catalogue made = {.by_op = NEW_ARRAY(memory, instance_list, whole->ops.count)};
    dictionary known = {0};
    for (int i = 0; i < whole->ops.count; i++)
        made.by_op[i] = list_op(memory, whole, &whole->ops.items[i], &known);
    for (int i = 0; i < whole->ops.count; i++)
        add_groups(memory, &made, &whole->ops.items[i], distinct_instances(memory, made.by_op[i]));
    return made;
}
