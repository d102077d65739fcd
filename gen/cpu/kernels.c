#include "kernels.h"

#include "emit/names.h"
#include "loops.h"

typedef struct kernel_file {
    text *out;
    const library *whole;
    const op *own;
    const variant *typed;
    string_list names, bodies;
} kernel_file;

int loops_of(const op *own, const variant *typed)
{
    int fewest = own->has_axes ? 2 : 1;
    return typed->limits.unroll > fewest ? typed->limits.unroll : fewest;
}

/* Variants often share a kernel: every signed sum merges and finishes as i64. */
static int add_kernel(kernel_file *file, const program *within, const stage *part, form shape)
{
    static const char *const form_names[] = {"map", "finish", "merge", "along", "across", "pairs"};
    arena *memory = file->out->memory;
    text body = new_text(memory);
    body.indent = 1;
    print_kernel(&body, within, part, shape, loops_of(file->own, file->typed));
    EACH(known, file->bodies)
        if (same(*known, body.bytes))
            return POSITION(known, file->bodies);

    int number = file->names.count;
    const char *function =
        format(memory, "%s_%s_%s%d", op_symbol(memory, file->whole, file->own),
               dtypes[file->typed->dtypes.items[0]].name, form_names[shape], number);
    put(file->out, "\n/* %s, stage %d of %d */\n", variant_title(memory, file->own, file->typed),
        POSITION(part, within->stages) + 1, within->stages.count);
    put(file->out, "static void %s(const rw_tile *tile, const rw_port *ports)\n{\n%s}\n", function,
        body.bytes);
    APPEND(memory, file->names, function);
    APPEND(memory, file->bodies, body.bytes);
    return number;
}

static stage_kernels add_stage(kernel_file *file, const program *within, const stage *part)
{
    stage_kernels made = {0};
    if (!has_states(part)) {
        made.map = add_kernel(file, within, part, part->kind == STAGE_MAP ? FORM_MAP : FORM_FINISH);
        return made;
    }
    made.along = add_kernel(file, within, part, FORM_ALONG);
    made.across = add_kernel(file, within, part, FORM_ACROSS);
    made.pairs = file->own->shared && part->kind == STAGE_FOLD && !has_full_buffer(within)
                     ? add_kernel(file, within, part, FORM_PAIRS)
                     : made.across;
    made.map = add_kernel(file, within, part, FORM_MERGE);
    return made;
}

op_kernels write_kernels(text *out, const library *whole, const op *own)
{
    quote_declarations(out, whole, own);
    put(out, "#include <rankwise/simd.h>\n\n#if RW_ISA_BUILT\n");
    kernel_file file = {.out = out, .whole = whole};
    op_kernels made = {0};
    const op_list routines = routines_of(own);
    EACH(routine, routines) {
        file.own = routine;
        EACH(typed, routine->variants) {
            file.typed = typed;
            EACH(each, typed->programs)
                EACH(part, each->stages)
                    APPEND(out->memory, made.stages, add_stage(&file, each, part));
        }
    }
    put(out, "\n");
    made.count = file.names.count;
    APPEND(out->memory, file.names, "NULL"); /* an op may have no kernel, and C no empty array */
    list_line(out,
              format(out->memory, "rw_kernel *const RW_FOR_ISA(%s)[] = {",
                     private_symbol(out->memory, whole, "kernels", own)),
              file.names, "};");
    put(out, "\n#endif\n");
    return made;
}
