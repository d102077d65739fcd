/* The command line, and what rankwise-gen does to its output directory. */
#include "support/shell.h"

#include <rankwise.h>

#define USAGE "Usage: rankwise-gen SPEC.rw -o DIRECTORY; --help says more.\n"
#define SNAPSHOT "find out -type f -exec ls -li --full-time {} + | sort"

static void generate_two_ops(void)
{
    enter_sandbox();
    write_text("two.rw", "## Adds one.\nop up(x: f32) -> f32 = x + 1\n"
                         "op down(x: f32) -> f32 {\n  return x - 1\n}\n");
    EXPECT_OUTPUT("rankwise-gen two.rw -o out; " SNAPSHOT " >before", "");
}

TestSuite(output, .init = generate_two_ops, .fini = leave_sandbox);

Test(output, help_and_version_work)
{
    EXPECT_OUTPUT("rankwise-gen --help | head -n 1", "Usage: rankwise-gen SPEC.rw -o DIRECTORY\n");
    EXPECT_OUTPUT("rankwise-gen --version", "rankwise-gen " RW_VERSION "\n");
}

Test(output, a_bad_command_line_says_what_is_wrong)
{
    EXPECT_OUTCOME("rankwise-gen", 2, "rankwise-gen: error: no spec is given\n" USAGE);
    EXPECT_OUTCOME("rankwise-gen two.rw", 2,
                   "rankwise-gen: error: give an output directory with -o, or use --check\n" USAGE);
    EXPECT_OUTCOME("rankwise-gen none.rw -o out", 1,
                   "rankwise-gen: error: cannot read none.rw: No such file or directory\n");
    EXPECT_OUTCOME("rankwise-gen out -o out", 1,
                   "rankwise-gen: error: cannot read out: Is a directory\n");
    EXPECT_OUTCOME("rankwise-gen two.rw -o two.rw/out", 1,
                   "rankwise-gen: error: cannot create two.rw/out: Not a directory\n");
}

Test(output, check_writes_nothing)
{
    EXPECT_OUTPUT("rankwise-gen --check two.rw -o checked; ls", "before\nout\ntwo.rw\n");
}

Test(output, a_bad_spec_leaves_it_intact)
{
    EXPECT_OUTPUT("echo 'op good(x: f32) -> f32 = x op bad(x: f32) -> f32 = y' >two.rw\n"
                  "rankwise-gen two.rw -o out 2>/dev/null || echo $?\n" SNAPSHOT " | diff before -",
                  "1\n");
}

Test(output, only_files_that_change_are_rewritten)
{
    EXPECT_OUTPUT("rankwise-gen two.rw -o out; " SNAPSHOT " | diff before -", "");
    EXPECT_OUTPUT("sed -i 's/x - 1/x - 2/' two.rw; rankwise-gen two.rw -o out\n" SNAPSHOT
                  " | diff before - | sed -n 's/^>.* //p' | sort",
                  "out/checks.c\nout/cuda/down.cu\nout/kernels/down.c\nout/ops/down.c\n");
}

Test(output, stale_files_go_and_the_user_s_stay)
{
    EXPECT_OUTPUT(
        "echo mine >out/kernels/mine.c; echo 'library new op up(x: f32) -> f32 = x' >two.rw\n"
        "rankwise-gen two.rw -o out; cd out; ls *.h kernels/* ops/*",
        "kernels/mine.c\nkernels/up.c\nnew_ops.h\nops/up.c\n");
}

Test(output, a_file_of_the_user_s_is_never_overwritten)
{
    EXPECT_OUTCOME(
        "mkdir project; echo mine >project/build.ninja; rankwise-gen two.rw -o project", 1,
        "rankwise-gen: error: project/build.ninja was not written by rankwise-gen, so it "
        "stays; move it, or choose another directory\n");
    EXPECT_OUTPUT("ls project; cat project/build.ninja", "build.ninja\nmine\n");
}

Test(output, is_the_same_for_a_spec_with_crlf_and_a_byte_order_mark)
{
    EXPECT_OUTPUT("{ printf '\\357\\273\\277'; sed 's/$/\\r/' two.rw; } >saved; mv saved two.rw\n"
                  "rankwise-gen two.rw -o out; " SNAPSHOT " | diff before -",
                  "");
}

Test(output, is_the_same_for_a_spec_with_tabs_and_without_its_last_newline)
{
    EXPECT_OUTPUT("printf %s \"$(sed 's/ /\t/2g' two.rw)\" >saved; mv saved two.rw\n"
                  "rankwise-gen two.rw -o again; grep -v '^ *[/*]' out/kernels/down.c >wanted\n"
                  "grep -v '^ *[/*]' again/kernels/down.c | diff wanted -",
                  "");
}

/* A limit on the size of files stands in for a full disk. */
Test(output, a_full_disk_leaves_it_intact)
{
    EXPECT_OUTPUT("sed -i 's/x - 1/sum(x)/' two.rw\n"
                  "(trap '' XFSZ; ulimit -f 4; rankwise-gen two.rw -o out || echo $?)\n" SNAPSHOT
                  " | diff before -",
                  "rankwise-gen: error: cannot write out/kernels/down.c: File too large\n1\n");
}

Test(output, the_next_ninja_repairs_it_wherever_the_generator_was_killed)
{
    EXPECT_OUTPUT(
        "compile -shared \"$TREE/tests/programs/kill_at_rename.c\" -o kill.so; mv out old\n"
        "sleep 0.1; sed -i 's/down/lower/; s/x + 1/x + 2/' two.rw; rankwise-gen two.rw -o wanted\n"
        "export ASAN_OPTIONS=verify_asan_link_order=0\n"
        "for renames in $(seq 0 20); do\n"
        "    rm -rf out; cp -a old out\n"
        "    RENAMES=$renames LD_PRELOAD=./kill.so rankwise-gen two.rw -o out && break\n"
        "    ninja -C out build.ninja >log; diff -r -x objects wanted out\n"
        "done 2>/dev/null; echo $renames",
        "11\n");
}

Test(output, the_header_holds_the_doc)
{
    EXPECT_OUTPUT("grep -A 3 'Adds one' out/two_ops.h",
                  "/* Adds one.\n"
                  " * x: f32 -> out: f32\n"
                  " * From two.rw:2. */\n"
                  "rw_status two_up(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);\n");
}

Test(output, every_kernel_ends_at_the_margin)
{
    write_text("my.rw", "op both(x: f32, y: f32) -> f32 = x + y\n"
                        "op near(kept x: f32[d = 2], y: f32[d]) -> f32 = sum(exp(-sqdist(x, y)))\n"
                        "op running(x: f32) -> f32 = scan sum(x)\n");
    EXPECT_OUTPUT("rankwise-gen my.rw -o my; grep -h 'void ' my/kernels/*.c | cut -c 1 | sort -u",
                  "s\nv\n");
}

Test(output, explain_says_what_each_op_became_and_writes_nothing)
{
    write_text("my.rw",
               "op share<T: f32 | f64>(x: T) -> T = x / sum(x)\n"
               "op reach(kept x: f32[d], y: f32[d]) -> f32 unroll d = 2 = max(sqdist(x, y))\n");
    EXPECT_OUTPUT(
        "rankwise-gen --explain my.rw; ls",
        "rw_status my_share(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, rw_axes "
        "axes);\n"
        "  dtypes   share(f32) -> f32\n"
        "  dtypes   share(f64) -> f64\n"
        "  stages   fold(sum), map\n"
        "  kernels  up to 12 for each CPU instruction set, 4 for CUDA\n"
        "\n"
        "rw_status my_reach(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x, const "
        "rw_tensor *in_y,\n"
        "                   rw_axes axes);\n"
        "  dtypes   reach(f32, f32) -> f32\n"
        "  stages   if d = 2: finish, fold(negated), finish along the axes\n"
        "  stages   fold(sum), finish along d; fold(negated), finish along the axes; map\n"
        "  kernels  up to 17 for each CPU instruction set, 9 for CUDA\n"
        "before\nmy.rw\nout\ntwo.rw\n");
}

Test(output, variants_share_cuda_kernels_where_signs_do_not_matter)
{
    write_text("img.rw", "op mix<T: i32 | u32>(x: T, y: T) -> T = x * y + 1\n"
                         "op order<T: i32 | u32>(x: T, y: T) -> bool = x < y\n"
                         "op widen<T: i32 | u32>(x: T) -> i64 = x as i64\n"
                         "op cut<T: i32 | u32>(x: T, y: f32) -> T = x + y as T\n");
    EXPECT_OUTPUT("rankwise-gen --explain img.rw | grep -o '[0-9]* for CUDA'",
                  "2 for CUDA\n4 for CUDA\n4 for CUDA\n4 for CUDA\n");
}
