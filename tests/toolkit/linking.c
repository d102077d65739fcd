/* Using the CUDA library as a user would, on a machine where no GPU is to be had. */
#include "support/shell.h"

TestSuite(linking, SANDBOXED);

#define SPEC "op twice(x: f32) -> f32 = x * 2\n"
#define LINK_CUDA(arguments) LINK_WITH("rankwise-cuda", arguments)
#define WITHOUT_GPUS "export CUDA_VISIBLE_DEVICES=\n"

Test(linking, a_users_cuda_library_runs_cpu_calls_without_a_gpu)
{
    write_text("img.rw", SPEC);
    EXPECT_OUTPUT("rankwise-gen img.rw -o out\n" QUIETLY("ninja -C out cuda"), "");
    EXPECT_OUTPUT(LINK_CUDA("'\"$TREE/tests/programs/twice.c\"' -include out/img_ops.h "
                            "out/libimg_cuda.a") WITHOUT_GPUS "./app",
                  "[2, 4, 6] f32 (3)\n");
    EXPECT_OUTPUT("cd out; ninja cuda", "ninja: no work to do.\n");
}

Test(linking, twins_are_compiled_once_and_a_program_carries_only_its_own)
{
    write_text("img.rw", "op double_up<T: f32 | f64>(y: T) -> T = y * 2\n" SPEC
                         "op thrice(x: f32) -> f32 = x * 3\n");
    EXPECT_OUTPUT("rankwise-gen img.rw -o out\n" QUIETLY("ninja -C out cuda"), "");
    EXPECT_OUTPUT(LINK_CUDA("'\"$TREE/tests/programs/twice.c\"' -include out/img_ops.h "
                            "out/libimg_cuda.a") "for file in out/libimg_cuda.a app; do\n"
                                                 "    nm $file | grep -c ' [DR] img_0cuda_'\n"
                                                 "done",
                  "3\n1\n");
}

Test(linking, a_gpu_call_without_a_gpu_gives_the_cause)
{
    EXPECT_OUTPUT(LINK_CUDA("'\"$TREE/examples/cuda.c\"'") WITHOUT_GPUS
                  "./app 2>&1 | sed -E 's/(the NVIDIA driver is missing or too old|no GPU can be "
                  "used): .* [(]CUDA error (34|35|100)[)]/CAUSE/'",
                  "rw_tensor_alloc: tensor is on CUDA device 0, but CAUSE\n");
}

Test(linking, users_choose_the_architectures)
{
    write_text("img.rw", SPEC);
    EXPECT_OUTPUT("rankwise-gen img.rw -o out\n"
                  "CUDA_ARCHITECTURES=hopper ninja -C out cuda | grep error",
                  "error: CUDA_ARCHITECTURES holds 'hopper'; it takes numbers, such as '80 90'\n");
    EXPECT_OUTPUT(QUIETLY("CUDA_ARCHITECTURES='80;90' ninja -C out cuda"), "");
    EXPECT_OUTPUT("grep -o 'sm_[0-9]*' out/objects/cuda/kernels/twice.o.report | sort -u",
                  "sm_80\nsm_90\n");
}

Test(linking, the_library_exports_nothing_without_its_prefix)
{
    EXPECT_OUTPUT(LIST_PREFIXES("\"$TREE/build/lib/librankwise_cuda.a\""), "rw\n");
}

Test(linking, the_bundle_is_small_and_fails_clearly_without_a_gpu)
{
    EXPECT_OUTPUT("cp -R \"$TREE/build/gpu-bundle\" .; [ $(du -sm gpu-bundle | cut -f1) -lt 48 ]",
                  "");
    EXPECT_OUTPUT(WITHOUT_GPUS "gpu-bundle/run tests bench | tail -n 1\n"
                               "grep -lE 'CUDA error (34|35|100)' *.log",
                  "Failed: tests (status 1) bench (status 1)\nbench.log\ntests.log\n");
}

Test(linking, cmake_builds_a_users_cuda_library)
{
    EXPECT_OUTPUT("unset CC; cp -R \"$TREE/tests/install/project/.\" .\n" //
                  QUIETLY("cmake -B built -DCMAKE_PREFIX_PATH=\"$TREE/build\" -DKERNELS=CUDA "
                          "-DCMAKE_CUDA_ARCHITECTURES='80-real;90' && cmake --build built") //
                  WITHOUT_GPUS
                  "built/app; grep -rho 'sm_[0-9]*' --include=*.report built | sort -u",
                  "[8, 0, 10] f32 (3)\nsm_80\nsm_90\n");
}
