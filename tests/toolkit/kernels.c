/* What nvcc makes of the kernels. */
#include "support/shell.h"

TestSuite(kernels, SANDBOXED);

/* A line for each function in ptxas's reports: its stack bytes, its spilled bytes, its name. */
#define LIST_FRAMES                                                                        \
    "awk '/Function properties for/ { name = $NF } /stack frame/ { print $1, $5, name }' " \
    "\"$TREE\"/build/objects/cuda/kernels/*.report >frames\n"

Test(kernels, of_f32_keep_everything_in_registers)
{
    /* CUDA's own sin, cos and tan reduce huge angles in a local array. That is no spill. */
    EXPECT_OUTPUT(LIST_FRAMES
                  "grep f32 frames | grep -Ev '^0 0 |^[0-9]+ 0 .*variants_(sin|cos|tan)[0-9]' || :",
                  "");
    EXPECT_OUTPUT("grep -c '^0 0 .*variants_softmax.*_f32_f32' frames | sed 's/^[1-9].*/some/'",
                  "some\n");
}

Test(kernels, move_16_bytes_at_a_time_and_never_divide)
{
    write_text("img.rw", "op shift(x: f32, by: f32) -> f32 = x + by\n"
                         "op total(x: f32) -> f32 = sum(x)\n");
    EXPECT_OUTPUT("rankwise-gen img.rw -o out\n"
                  "for op in shift total; do\n"
                  "    ${NVCC:-nvcc} -std=c++17 -I\"$TREE/build/include\" -ptx out/cuda/$op.cu\n"
                  "done\n"
                  "awk '/\\.entry|\\.func/ { name = $0; sub(/.*_ZN8rankwise[0-9]*/, \"\", name)\n"
                  "                         sub(/I.*/, \"\", name) }\n"
                  "     /(ld|st)\\.global.*v4\\.[bfu]32/ { print name, substr($1, 1, 2) }\n"
                  "     /\\t(div|rem)\\./ { print name, $1 }' shift.ptx total.ptx | sort -u",
                  "lines ld\nlines st\nmap ld\nmap st\ntiled_map ld\ntiled_map st\n");
}

/* ptxas may drop one; op_neg says more. */
Test(kernels, hold_no_integer_negation)
{
    write_text("img.rw", "op peak(x: i16) -> i16 = max(abs(x))\n");
    EXPECT_OUTPUT("rankwise-gen img.rw -o out\n"
                  "${NVCC:-nvcc} -std=c++17 -I\"$TREE/build/include\" -ptx out/cuda/peak.cu\n"
                  "grep -oE '(neg|max)\\.s16' peak.ptx | sort -u",
                  "max.s16\n");
}
