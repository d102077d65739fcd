/* The data that the test suite runs on; its types are in the suite's checks.h. Formulas go in as
 * written, so the suite's reference owes nothing to the optimiser or to lowering. */
#include "emit.h"
#include "support/quote.h"

#include <inttypes.h>

/* A real number's imaginary part is the integer 0. */
static const char *part_initialiser(arena *memory, const number *whole, int i)
{
    const constant value = i < whole->part_count ? whole->parts[i] : (constant){I64, .bits = 0};
    return format(memory, "{{%s, 0x%" PRIx64 "}, %s}", dtype_symbol(memory, value.type), value.bits,
                  constant_in_c(memory, (constant){F64, .real = whole->last_digits[i]}));
}

/* Lowering adds nodes to the graph; those of the written formula come first. */
static int count_written_nodes(const formula *written)
{
    int last = 0;
    EACH(result, written->results)
        last = (*result)->id > last ? (*result)->id : last;
    EACH(part, written->fields) {
        const node *roots[] = {part->identity, part->lift ? part->lift : part->step, part->merge};
        for (int i = 0; i < LENGTH(roots); i++)
            last = roots[i]->id > last ? roots[i]->id : last;
    }
    return last + 1;
}

static void put_node(text *out, const node *value)
{
    int operands[3] = {0};
    for (int i = 0; i < arity_of(value); i++)
        operands[i] = value->operands[i]->id;
    const char *slot = value->op == OP_CAST ? dtype_symbol(out->memory, (dtype)value->slot)
                                            : format(out->memory, "%d", value->slot);
    line(out, "{IS_%s, %s, %d, {%d, %d, %d}, %s, 0x%" PRIx64 ", 0x%" PRIx32 ", 0x%" PRIx32 "},",
         upper_case(out->memory, primitives[value->op].name),
         dtype_symbol(out->memory, value->type), arity_of(value), operands[0], operands[1],
         operands[2], slot, value->value.bits, value->varies, value->along);
}

static void put_formula(text *out, const formula *written)
{
    int count = count_written_nodes(written);
    string_list results = {0};
    EACH(result, written->results)
        APPEND(out->memory, results, format(out->memory, "%d", (*result)->id));
    line(out, "{");
    line(out, ".node_count = %d, .nodes = (const check_node[]){", count);
    for (int id = 0; id < count; id++)
        put_node(out, written->nodes->nodes.items[id]);
    line(out, "},");
    list_line(out, ".results = (const int[]){", results, "},");
    if (written->fields.count) {
        line(out, ".field_count = %d, .fields = (const check_field[]){", written->fields.count);
        EACH(part, written->fields)
            line(out, "{%d, %d, 0x%" PRIx32 ", 0x%" PRIx32 ", %s, %d, %d, %d},", part->first,
                 part->count, part->along, part->space, truth(part->scans), part->identity->id,
                 (part->lift ? part->lift : part->step)->id, part->merge->id);
        line(out, "},");
    }
    line(out, "},");
}

/* C has no empty array, so an empty list is left out. */
static void put_list(text *out, const char *member, const char *type, string_list items)
{
    if (items.count)
        list_line(out, format(out->memory, ".%s = (const %s[]){", member, type), items, "},");
}

static void put_array(text *out, const array *given)
{
    arena *memory = out->memory;
    string_list numbers = {0};
    EACH(each, given->numbers)
        APPEND(memory, numbers,
               format(memory, "{{%s, %s}}", part_initialiser(memory, each, 0),
                      part_initialiser(memory, each, 1)));
    line(out, "{");
    line(out, ".rank = %d,", given->shape.count);
    put_list(out, "shape", "int64_t", decimals(memory, given->shape.items, given->shape.count));
    put_list(out, "numbers", "check_number", numbers);
    line(out, "},");
}

static void put_example(text *out, const library *whole, const example *shown)
{
    arena *memory = out->memory;
    string_list params = {0};
    EACH(each, shown->params)
        APPEND(memory, params,
               scalar_initialiser(memory, each->type, constant_in_c(memory, *each)));
    const char *place = format(memory, "%s:%d", spec_name(memory, whole, shown->where.source),
                               line_number(shown->where));
    line(out, "{");
    line(out, ".place = %s,", c_string(memory, place));
    line(out, ".fails = %s, .lists_axes = %s, .axis_count = %d, .variant_count = %d,",
         truth(shown->fails), truth(shown->lists_axes), shown->axes.count, shown->variants.count);
    put_list(out, "axes", "int", decimals(memory, shown->axes.items, shown->axes.count));
    put_list(out, "variants", "int",
             decimals(memory, shown->variants.items, shown->variants.count));
    put_list(out, "params", "rw_scalar", params);
    if (shown->tensors.count) {
        line(out, ".tensors = (const check_array[]){");
        EACH(given, shown->tensors)
            put_array(out, given);
        line(out, "},");
    }
    line(out, "},");
}

static void put_op(text *out, const library *whole, const op *own)
{
    put(out, "\nextern const rw_op %s;\n", private_symbol(out->memory, whole, "op", own));
    line(out, "static const check_op %s = {", private_symbol(out->memory, whole, "check", own));
    line(out, ".op = &%s,", private_symbol(out->memory, whole, "op", own));
    line(out, ".formulas = (const check_formula[]){");
    EACH(typed, own->variants)
        put_formula(out, &typed->written);
    line(out, "},");
    if (own->routines.count) {
        line(out, ".routine_count = %d, .routine_formulas = (const check_formula[]){",
             own->routines.count);
        EACH(routine, own->routines)
            put_formula(out, &routine->variants.items[0].written);
        line(out, "},");
    }
    if (own->examples.count) {
        line(out, ".example_count = %d, .examples = (const check_example[]){", own->examples.count);
        EACH(shown, own->examples)
            put_example(out, whole, shown);
        line(out, "},");
    }
    line(out, "};");
    const char *check = private_symbol(out->memory, whole, "check", own);
    put(out, "\nTest(%s_variants, %s_matches_the_reference)\n{\n    check_variants(&%s);\n}\n",
        whole->name, own->name, check);
    if (own->examples.count)
        put(out, "\nTest(%s_examples, %s_gives_what_is_written)\n{\n    check_examples(&%s);\n}\n",
            whole->name, own->name, check);
}

void write_checks(text *out, const library *whole)
{
    put(out, "#include <checks.h>\n#include <criterion/criterion.h>\n");
    EACH(own, whole->ops)
        put_op(out, whole, own);
}
