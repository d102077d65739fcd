#include "kernels.h"

#include "emit/names.h"

static const char preamble[] = "#include <rankwise/simd.h>\n\n#if RW_ISA_BUILT\n";

static void put_title(text *out, const kernel_entry *entry)
{
    put(out, "\n/* %s, stage %d of %d */\n",
        variant_title(out->memory, entry->routine, entry->typed),
        POSITION(entry->part, entry->within->stages) + 1, entry->within->stages.count);
}

static void put_body(text *out, const kernel_entry *entry, naming names)
{
    /* Only some instruction sets have these. */
    static const char *const guards[] = {[FORM_SHORT_ROWS] = "RW_SHORT_ROWS",
                                         [FORM_SHORT_SCANS] = "RW_SHORT_ROWS",
                                         [FORM_WINDOWS] = "RW_WINDOWS",
                                         [FORM_PIPELINE] = "RW_PIPELINES"};
    const char *guard = guards[entry->shape];
    line(out, "{");
    if (guard)
        put(out, "#if %s\n", guard);
    print_kernel(out, entry->within, entry->part, entry->shape,
                 loops_of(entry->routine, entry->typed), names);
    put(out, "%s", guard ? "#else\n    (void)tile, (void)ports;\n#endif\n" : "");
    line(out, "}");
}

static void put_call_of_shared(text *out, const kernel_entry *entry)
{
    string_list ports = {0};
    EACH(port, entry->ports)
        APPEND(out->memory, ports, format(out->memory, "%d", *port));
    line(out, "{");
    line(out, "extern rw_kernel RW_FOR_ISA(%s);", entry->code->symbol);
    list_line(out, "static const uint8_t places[] = {", ports, "};");
    line(out, "rw_relay(tile, ports, RW_FOR_ISA(%s), places, sizeof places);", entry->code->symbol);
    line(out, "}");
}

void write_kernels(text *out, const library *whole, const op *own, const op_kernels *listed)
{
    arena *memory = out->memory;
    quote_declarations(out, whole, own);
    put(out, "%s", preamble);
    string_list names = {0};
    EACH(entry, listed->entries) {
        APPEND(memory, names,
               format(memory, "%s_%s_%s%d", op_symbol(memory, whole, entry->routine),
                      dtypes[entry->typed->dtypes.items[0]].name, form_names[entry->shape],
                      POSITION(entry, listed->entries)));
        put_title(out, entry);
        line(out, "static void %s(const rw_tile *tile, const rw_port *ports)",
             names.items[names.count - 1]);
        if (entry->code->symbol)
            put_call_of_shared(out, entry);
        else
            put_body(out, entry, AS_IN_PROGRAM);
    }
    put(out, "\n");
    APPEND(memory, names, "NULL"); /* an op may have no kernel, and C no empty array */
    list_line(out,
              format(memory, "rw_kernel *const RW_FOR_ISA(%s)[] = {",
                     private_symbol(memory, whole, "kernels", own)),
              names, "};");
    put(out, "\n#endif\n");
}

void write_shared_kernels(text *out, const kernel_group *group)
{
    put(out, "/* Shared kernels of %s. */\n%s", join(out->memory, group->users, ", ", " and "),
        preamble);
    EACH(each, group->codes) {
        put_title(out, &(*each)->first);
        line(out, "void RW_FOR_ISA(%s)(const rw_tile *tile, const rw_port *ports)",
             (*each)->symbol);
        put_body(out, &(*each)->first, RENUMBERED);
    }
    put(out, "\n#endif\n");
}
