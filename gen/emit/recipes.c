/* A variant's recipes, as the runtime reads them. */
#include "emit.h"

#include <inttypes.h>

static void put_step(text *out, const step *own)
{
    static const char *const kinds[] = {"ROUTINE", "COPY", "PICK", "NTH", "SMALLEST", "LARGEST"};
    arena *memory = out->memory;
    string_list operands = {0};
    EACH(each, own->operands)
        APPEND(memory, operands,
               format(memory, "{%d, {%d, %d}, %s}", each->source, each->at[0], each->at[1],
                      truth(each->previous)));
    line(out, "{");
    line(out,
         "RW_STEP_%s, .space = 0x%" PRIx32 ", .along = 0x%" PRIx32 ", .sweeps = 0x%" PRIx64 ",",
         kinds[own->kind], own->space, own->along, own->sweeps);
    line(out, ".input_count = %d, .operand_count = %d,", own->input_count, operands.count);
    list_line(out, ".operands = (const rw_operand[]){", operands, "},");
    if (own->kind == RW_STEP_ROUTINE)
        line(out, ".routine = &routines[%d],", own->routine);
    if (own->sums)
        line(out, ".sums = true,");
    if (own->givens.count)
        list_line(out, ".givens = (const int[]){",
                  decimals(memory, own->givens.items, own->givens.count), "},");
    line(out, "},");
}

static void put_recipe(text *out, const op *whole, const recipe *own)
{
    arena *memory = out->memory;
    line(out, "{");
    if (whole->cores.count)
        list_line(out, ".unrolled = {", decimals(memory, own->unrolled, whole->cores.count), "},");
    line(out, ".streams = %s, .in_place = 0x%" PRIx32 ",", truth(own->streams), own->in_place);
    if (own->sums)
        line(out, ".sums = true,");
    line(out, ".step_count = %d, .steps = (const rw_step[]){", own->steps.count);
    EACH(each, own->steps)
        put_step(out, each);
    line(out, "},");
    if (own->temporaries.count) {
        line(out, ".temporary_count = %d, .temporaries = (const rw_temporary[]){",
             own->temporaries.count);
        EACH(each, own->temporaries)
            line(out, "{%s, .varies = 0x%" PRIx32 ", .dense = 0x%" PRIx32 ", .carried = %s},",
                 dtype_symbol(memory, each->type), each->varies, each->dense, truth(each->carried));
        line(out, "},");
    }
    line(out, "},");
}

void put_recipes(text *out, const op *own, const variant *typed)
{
    line(out, ".recipe_count = %d, .recipes = (const rw_recipe[]){", typed->recipes.count);
    EACH(each, typed->recipes)
        put_recipe(out, own, each);
    line(out, "},");
}
