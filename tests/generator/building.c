/* Building and linking a library outside the tree. */
#include "support/shell.h"

TestSuite(building, SANDBOXED);

#define SPEC "op twice(x: f32) -> f32 = x * 2\nexample twice(2) = 4\n"
#define LINK_APP LINK("'\"$TREE/tests/programs/twice.c\"' -include out/img_ops.h out/libimg.a")

Test(building, follows_later_edits_with_one_ninja)
{
    write_text("img.rw", SPEC);
    EXPECT_OUTPUT("rankwise-gen img.rw -o out\n" QUIETLY("ninja -C out") LINK_APP "./app",
                  "[2, 4, 6] f32 (3)\n");
    write_text("img.rw", "import \"more.rw\"\nop twice(x: f32) -> f32 = x * factor()\n");
    write_text("more.rw", "fn factor() = 20\nop third(x: f32) -> f32 = x / 3\n");
    EXPECT_OUTPUT(QUIETLY("ninja -C out") LINK_APP "./app; nm out/libimg.a | grep -c 'T img_third'",
                  "[20, 40, 60] f32 (3)\n1\n");
    EXPECT_OUTPUT("cd out; ninja", "ninja: no work to do.\n");

    write_text("img.rw", SPEC);
    EXPECT_OUTPUT("rm more.rw\n" QUIETLY("ninja -C out") LINK_APP
                  "./app; nm out/libimg.a | grep -c third || :",
                  "[2, 4, 6] f32 (3)\n0\n");
}

Test(building, a_wrong_example_fails_the_test_target)
{
    write_text("img.rw", SPEC);
    EXPECT_OUTPUT("rankwise-gen img.rw -o out\n" QUIETLY("ninja -C out test"), "");
    EXPECT_OUTPUT(
        "echo 'example twice([1, 2]) = [2, 4.001]' >>img.rw\n"
        "ninja -C out test >log 2>&1 || grep -o 'img.rw:3: .* on portable.*' log",
        "img.rw:3: twice(f32) on portable: element 1 of out is 4, not 4.0010000000000003\n");
}

Test(building, paths_stay_text_and_an_installation_can_move)
{
    write_text("odd", "Zoé's $HOME: a|b #1 (*); `x` & \"y\"");
    write_text("img.rw", SPEC);
    EXPECT_OUTPUT(
        "odd=$(cat odd); mkdir \"$odd\" \"tools $odd\"; mv img.rw \"$odd\"\n"
        "(cd \"$TREE/build\"; cp -R bin include lib share \"$SANDBOX/tools $odd\")\n"
        "\"tools $odd/bin/rankwise-gen\" \"$odd/img.rw\" -o \"out $odd\"\n"
        "ln -s \"out $odd\" out; sed -i 's/x \\* 2/x + x + x/' \"$odd/img.rw\"\n" QUIETLY(
            "ninja -C \"out $odd\"") "mv \"tools $odd\" 'moved tools'; PKG_CONFIG_PATH='moved "
                                     "tools/lib/pkgconfig'\n" LINK_APP
                                     "./app; pkg-config --cflags --libs rankwise | grep -c "
                                     "\"$TREE\" || :",
        "[3, 6, 9] f32 (3)\n0\n");
}

Test(building, a_program_carries_only_the_ops_that_it_names)
{
    EXPECT_OUTPUT(LINK("'\"$TREE/tests/programs/center.c\"'") "nm app | sed -n 's/.* rw_0op_//p'",
                  "mean\nsubtract\n");
}

Test(building, ops_share_equal_folds_and_a_program_carries_only_its_own)
{
    write_text("img.rw", "op total(x: f32, kept by: f32) -> f32 = sum(x) / by\n"
                         "op half(kept by: f32, y: f32) -> f32 = by * sum(y)\n"
                         "op low(x: f32) -> f32 = min(x)\n"
                         "op lower(x: f32) -> f32 = min(x) - 1\n");
    write_text("app.c",
               "#include <img_ops.h>\n"
               "int main(void) { return !img_total(NULL, NULL, NULL, NULL, RW_ALL_AXES); }\n");
    EXPECT_OUTPUT(
        "rankwise-gen img.rw -o out\n" QUIETLY("ninja -C out")
            LINK("app.c -Iout out/libimg.a") "./app; nm app | sed -n 's/.* "
                                             "img_0\\(.*_along\\)_.*_portable$/\\1/p'\n"
                                             "grep -l 'Shared kernels' out/kernels/* | cut -d. -f1",
        "total_along\nout/kernels/low\nout/kernels/total\n");
}

Test(building, the_library_exports_nothing_without_its_prefix)
{
    EXPECT_OUTPUT(LIST_PREFIXES("\"$TREE/build/lib/librankwise.a\""), "rw\n");
}

/* Or an edit to it would be neither installed nor compiled. */
Test(building, the_build_names_every_installed_header)
{
    EXPECT_OUTPUT("cd \"$TREE/runtime\"; find include cuda/include -type f -printf '%f\\n' |\n"
                  "while read -r name; do grep -qwF \"$name\" build.ninja || echo \"$name\"; done",
                  "");
}

Test(building, the_headers_are_pedantic_c11_and_cpp17)
{
    const char *script = "strict='-Wall -Wextra -Werror -pedantic-errors -fsyntax-only'\n"
                         "cp \"$TREE/tests/programs/center.c\" .; cp center.c center.cpp\n"
                         "compile $strict -I\"$TREE/build/include\" center.c\n"
                         "c++ -std=c++17 $strict -I\"$TREE/build/include\" center.cpp";
    EXPECT_OUTPUT(script, "");
}

Test(building, without_a_cuda_toolkit_only_the_cuda_target_fails)
{
    write_text("img.rw", SPEC);
    EXPECT_OUTPUT("rankwise-gen img.rw -o out; export NVCC=absent\n"
                  "ninja -C out | grep note; ninja -C out cuda | grep error",
                  "note: nvcc was not found, so the CUDA library is skipped\n"
                  "error: this target needs the CUDA Toolkit: put its nvcc on PATH, or name it in "
                  "NVCC\n");
    EXPECT_OUTPUT("ls out | grep lib", "libimg.a\n");
}

#define CENTERED "[[-2, -2, -2],\n [2, 2, 2]] f32 (2, 3)\n"

Test(building, the_environment_sets_tracing_and_the_instruction_set)
{
    EXPECT_OUTPUT(LINK("'\"$TREE/tests/programs/center.c\"'") "./app", CENTERED);
    EXPECT_OUTPUT("RANKWISE_TRACE=1 RANKWISE_ISA=portable ./app",
                  "rankwise: mean(f32 -> f32) plan (reduce 2, 3), portable kernels across finish, "
                  "threads 1\n"
                  "rankwise: subtract(f32, f32 -> f32) plan (2, 3), portable kernels map, "
                  "shortcut\n" CENTERED);
}
