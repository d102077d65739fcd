/* Checking `grad NAME`: it adds an op for each floating input of NAME. */
#include "check.h"
#include "evaluate.h"

typedef struct gradient_check {
    arena *memory;
    reporter *report;
    const spec *whole;
    const declaration *declared;
    op forward;
    int input;
    int_list results; /* the forward op's tensors that get a cotangent */
} gradient_check;

static bool is_floating(const variant *typed, int t)
{
    return is_in(typed->dtypes.items[t], FLOATS);
}

static bool is_wanted(const gradient_check *check, const variant *typed)
{
    bool wanted = is_in(typed->dtypes.items[check->input], FLOATS & check->declared->only);
    EACH(t, check->results)
        wanted &= is_floating(typed, *t);
    return wanted;
}

/* Those that are floating in the variant that has the most. None, if the input never is. */
static int_list find_floating_results(gradient_check *check)
{
    int_list most = check->results = (int_list){0};
    EACH(typed, check->forward.variants) {
        int_list own = {0};
        for (int t = check->forward.input_count; t < check->forward.tensors.count; t++)
            if (is_wanted(check, typed) && is_floating(typed, t))
                APPEND(check->memory, own, t);
        most = own.count > most.count ? own : most;
    }
    return most;
}

/* ---- The signature ---- */

static bool has_argument(const op *made, const char *wanted)
{
    bool has = false;
    EACH(each, made->tensors)
        has |= same(each->name, wanted);
    EACH(each, made->params)
        has |= same(each->name, wanted);
    return has;
}

static void add_cotangent(const gradient_check *check, op *made, int t)
{
    tensor own = check->forward.tensors.items[t];
    own.name = format(check->memory, "grad_%s", own.name);
    while (has_argument(made, own.name))
        own.name = format(check->memory, "%s_", own.name);
    own.concrete = true;
    EACH(each, check->forward.declarations)
        own.concrete &=
            (*each)->results.items[t - check->forward.input_count].type->type != NO_DTYPE;
    APPEND(check->memory, made->tensors, own);
}

static op describe_gradient(const gradient_check *check)
{
    arena *memory = check->memory;
    const op *forward = &check->forward;
    tensor input = forward->tensors.items[check->input];
    op made = {format(memory, "%s_grad_%s", forward->name, input.name), .params = forward->params,
               .has_axes = forward->has_axes,
               .gradient = {forward->name, check->input, check->results.count}};
    declaration *own = NEW(memory, declaration);
    *own = *check->declared;
    own->doc = format(memory, "The gradient of %s with respect to %s.%s%s", forward->name,
                      input.name, own->doc ? "\n" : "", own->doc ? own->doc : "");
    APPEND(memory, made.declarations, own);
    EACH(each, forward->cores)
        APPEND(memory, made.cores, *each);
    for (int t = 0; t < forward->input_count; t++)
        APPEND(memory, made.tensors, forward->tensors.items[t]);
    EACH(t, check->results)
        add_cotangent(check, &made, *t);
    made.input_count = made.tensors.count;
    input.name = "out";
    APPEND(memory, made.tensors, input);
    if (made.tensors.count > MAX_TENSORS)
        FAIL(check->report, own->name.where, "%s would have more than %d inputs and results",
             made.name, MAX_TENSORS);
    return made;
}

/* ---- Variants ---- */

static void add_variant(const gradient_check *check, op *whole, const variant *forward)
{
    variant made = {forward->declared, forward->variables, .limits = forward->limits};
    frame top = {.declared = forward->declared, .variables = forward->variables.items};
    checker c = start_checker(check->report, &top, whole);
    c.rules = check->whole->prelude;
    evaluate_op(&c, &made);
    made.dtypes.count = check->forward.input_count;

    node_list results = {0}, cotangents = {0};
    EACH(t, check->results) {
        APPEND(c.memory, results, c.made.results.items[*t - check->forward.input_count]);
        APPEND(c.memory, made.dtypes, forward->dtypes.items[*t]);
        APPEND(c.memory, cotangents,
               input_node(&c, made.dtypes.count - 1, forward->dtypes.items[*t]));
    }
    const node *input = input_node(&c, check->input, made.dtypes.items[check->input]);
    const node *gradient = differentiate(&c, input, results, cotangents);
    if (!gradient) {
        report_warning(check->report, check->declared->name.where,
                       "the gradient of %s with respect to %s is zero everywhere",
                       check->forward.name, input->name);
        gradient = integer_node(c.made.nodes, 0, input->type);
    }
    APPEND(c.memory, made.dtypes, made.dtypes.items[check->input]);
    made.written = extract_formula(&c.made, gradient);
    insert_variant(&c, made);
}

static void add_gradient(const gradient_check *check, library *whole)
{
    op made = describe_gradient(check);
    const name own = {made.name, check->declared->name.where};
    check_symbol(check->report, check->whole, own);
    const op *namesake = find_op(whole, made.name);
    if (namesake)
        FAIL(check->report, own.where, "this makes an op %s, which is already declared, at %s",
             made.name, span_place(check->memory, namesake->declarations.items[0]->name.where));
    EACH(typed, check->forward.variants)
        if (is_wanted(check, typed))
            add_variant(check, &made, typed);
    add_op(check->memory, whole, made);
}

void check_gradients(reporter *report, const declaration *declared, library *whole)
{
    gradient_check check = {report->memory, report, whole->source, declared,
                            .forward = *find_op(whole, declared->name.text)};
    const int known = whole->ops.count;
    for (; check.input < check.forward.input_count; check.input++) {
        check.results = find_floating_results(&check);
        if (check.results.count)
            add_gradient(&check, whole);
    }
    if (whole->ops.count == known)
        FAIL(report, declared->name.where,
             "%s has no gradient: that takes an input of %s, and a result of floats",
             check.forward.name,
             declared->only & FLOATS ? describe_set(report->memory, declared->only & FLOATS)
                                     : "floats");
}
