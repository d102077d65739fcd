/* Folds and scans whose lanes run across results. */
#include "folds.h"

static void resume_states(kernel *k, const char *address, const char *state, const char *live)
{
    line(k->out, "if (tile->resume) {");
    EACH_STATE(port, k)
        line(k->out, "%s = %s;", fill_in(&k->printer, state, port),
             load_call(&k->printer, port, address, live));
    line(k->out, "} else {");
    start_states(k, state);
    close_loops(k, 1);
}

void print_across(kernel *k)
{
    declare_fold(k);
    open_results(k);
    line(k->out, "int64_t i0 = 0;");
    line(k->out, "for (; i0 <= size0 - VECTORS * LANES; i0 += VECTORS * LANES) {");
    if (k->shape == FORM_PAIRS)
        print_early_loop(k);
    open_vectors(k, "0");
    resume_states(k, "saved_@ + i0 + v * LANES", "state_@[v]", NULL);
    close_loops(k, 1);
    open_rows(k);
    print_whole_step(k, "LANES");
    close_loops(k, 1);
    open_vectors(k, "0");
    save_states(k, "saved_@ + i0 + v * LANES", "state_@[v]", NULL);
    close_loops(k, 2);

    open_partial_vectors(k);
    resume_states(k, "saved_@ + i0", "state_@[0]", "live");
    open_rows(k);
    print_step(k, "i0", "state_@[0]", "live");
    close_loops(k, 1);
    save_states(k, "saved_@ + i0", "state_@[0]", "live");
    close_loops(k, k->loops - 1);
}
