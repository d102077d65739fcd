/* Tensors on GPUs: allocating them, copying them, and mixing them up. */
#include "gpu.h"

#include <features_ops.h>

TestSuite(devices, .init = stop_rerouting);

static int count_gpus(void)
{
    int count = 0;
    ASSERT_CUDA(cudaGetDeviceCount(&count));
    return count;
}

Test(devices, a_new_result_is_on_the_device_of_the_inputs)
{
    rw_tensor *x = ON_GPU(counting(RW_F32, RW_SHAPE(2, 3), 1)), *means = new_result(),
              wanted = RW_NEW;
    ASSERT_OK(rw_infer(rw_find_op(rw_ops, "mean"), (rw_tensor *[]){&wanted},
                       (const rw_tensor *[]){x}, NULL, RW_AXES(0)));
    cr_expect_eq(wanted.device, RW_CUDA(0));
    ASSERT_OK(rw_mean(NULL, means, x, RW_AXES(0)));
    cr_expect_eq(means->device, RW_CUDA(0));
    ASSERT_OK(rw_subtract(NULL, x, x, means));
    rw_tensor_free(means); /* while that call may still be queued */
    EXPECT_VALUES(ON_CPU(x), -1.5, -1.5, -1.5, 1.5, 1.5, 1.5);
}

Test(devices, calls_on_cpu_tensors_stay_on_the_cpu)
{
    rw_tensor *sum = new_result();
    ASSERT_OK(rw_add(NULL, sum, VECTOR(RW_F32, 1, 2), VECTOR(RW_F32, 10)));
    cr_expect_eq(sum->device, RW_CPU);
    EXPECT_VALUES(sum, 11, 12);
}

Test(devices, a_cpu_scalar_joins_gpu_tensors_with_the_value_it_had_at_the_call)
{
    rw_tensor *x = ON_GPU(counting(RW_F16, RW_SHAPE(2, 3), 1)),
              *scalar = filled(RW_I8, RW_SCALAR, -10);
    rw_tensor *differences = new_result(), *shares = new_result(), *dots = new_result();
    ASSERT_OK(rw_subtract(NULL, differences, scalar, x));
    ASSERT_OK(features_share_of(NULL, shares, x, filled(RW_F64, RW_SCALAR, 4), RW_AXES(1)));
    ASSERT_OK(features_dot(NULL, dots, x, scalar, RW_AXES(1)));
    set_value(scalar, 0, 7);
    EXPECT_VALUES(ON_CPU(differences), -11, -12, -13, -14, -15, -16);
    EXPECT_VALUES(ON_CPU(shares), 0.25, 0.5, 0.75, 1, 1.25, 1.5);
    EXPECT_VALUES(ON_CPU(dots), -60, -150);
    EXPECT_VALUES(ON_CPU(ON_GPU(scalar)), 7);
}

Test(devices, other_cpu_tensors_do_not)
{
    rw_tensor *x = ON_GPU(VECTOR(RW_F32, 1, 2)), *out = blank(RW_F32, RW_SCALAR),
              *fresh = new_result();
    EXPECT_REFUSAL(rw_add(NULL, fresh, VECTOR(RW_F32, 1), x), RW_ERR_DEVICE,
                   "add: b is on CUDA device 0, but a is on the CPU");
    EXPECT_REFUSAL(rw_sum(NULL, out, x, RW_ALL_AXES), RW_ERR_DEVICE,
                   "sum: x is on CUDA device 0, but out is on the CPU");
    cr_expect(is_untouched(out) && fresh->dtype == RW_NO_DTYPE);
}

Test(devices, host_memory_that_is_marked_as_a_gpus_is_refused)
{
    rw_tensor *x = VECTOR(RW_F32, 1, 2);
    x->device = RW_CUDA(0);
    EXPECT_REFUSAL(rw_exp(NULL, new_result(), x), RW_ERR_DEVICE,
                   "exp: x is marked as on CUDA device 0, but its data is not in CUDA's memory");
}

Test(devices, a_gpu_that_is_not_there_is_refused)
{
    words message = {""};
    add_words(&message, "rw_tensor_alloc: tensor is on CUDA device 99, but the last device is %d",
              count_gpus() - 1);
    EXPECT_REFUSAL(rw_tensor_alloc(new_result(), RW_F32, RW_SHAPE(1), RW_CUDA(99)), RW_ERR_DEVICE,
                   message.text);
}

Test(devices, an_op_without_cuda_kernels_says_what_to_link)
{
    rw_op op = *rw_find_op(features_ops, "shallow");
    rw_variant variant = op.variants[0];
    variant.cuda = NULL;
    op.variants = &variant;
    EXPECT_REFUSAL(
        rw_call(NULL, &op, (rw_tensor *[]){new_result()},
                (const rw_tensor *[]){ON_GPU(VECTOR(RW_F32, 1))}, NULL, RW_ALL_AXES),
        RW_ERR_DEVICE,
        "shallow: x is on CUDA device 0, but the op has no CUDA kernels; link its _cuda.a library");
}

Test(devices, a_failed_allocation_leaves_no_trace)
{
    rw_tensor *one = ON_GPU(VECTOR(RW_F32, 1)), *out = new_result();
    EXPECT_REFUSAL(rw_exp(NULL, out, stretched(one, RW_SHAPE(INT64_C(1) << 44))), RW_ERR_MEMORY,
                   "exp: cannot allocate 70368744177664 bytes on CUDA device 0 for out "
                   "(17592186044416): out of memory (CUDA error 2)");
    cr_expect_eq(out->dtype, RW_NO_DTYPE);
    ASSERT_CUDA(cudaGetLastError());
    ASSERT_OK(rw_negative(NULL, out, one));
    EXPECT_VALUES(ON_CPU(out), -1);
}

Test(devices, empty_tensors_are_allocated_and_copied)
{
    rw_tensor *empty = ON_GPU(blank(RW_F32, RW_SHAPE(0, 2))), *sums = new_result();
    ASSERT_OK(rw_sum(NULL, sums, empty, RW_AXES(0)));
    EXPECT_VALUES(ON_CPU(sums), 0, 0);
    EXPECT_SHAPE(ON_CPU(empty), 0, 2);
}

/* The target is the even columns of a matrix, and the source is transposed and of another dtype. */
static void expect_copy(rw_device to, rw_device from)
{
    rw_tensor *source = permuted(copy_on(from, counting(RW_I16, RW_SHAPE(2, 3), 1)), RW_AXES(1, 0));
    rw_tensor *target = copy_on(to, filled(RW_F64, RW_SHAPE(3, 4), -1));
    ASSERT_OK(rw_copy(NULL, sliced(target, 1, 0, 4, 2), source));
    EXPECT_VALUES(ON_CPU(target), 1, -1, 4, -1, 2, -1, 5, -1, 3, -1, 6, -1);
    EXPECT_REFUSAL(rw_copy(NULL, target, source), RW_ERR_SHAPE,
                   "rw_copy: to has shape (3, 4), but the result has shape (3, 2)");
    EXPECT_VALUES(ON_CPU(copy_on(to, stretched(sliced(source, 0, 1, 2, 1), RW_SHAPE(2, 2)))), 2, 5,
                  2, 5);
}

Test(devices, copies_cross_devices_layouts_and_dtypes_at_once)
{
    for (rw_device to = RW_CPU; to < RW_CUDA(count_gpus()) && to <= RW_CUDA(1); to++)
        for (rw_device from = RW_CPU; from < RW_CUDA(count_gpus()) && from <= RW_CUDA(1); from++)
            expect_copy(to, from);
}

Test(devices, a_copy_keeps_the_bits_of_a_nan)
{
    rw_tensor nans = rw_tensor_wrap((uint16_t[]){0x7c01, 0xfe55}, RW_F16, RW_SHAPE(2));
    cr_expect_arr_eq(ON_CPU(ON_GPU(ON_GPU(&nans)))->data, nans.data, 2 * sizeof(uint16_t));
}

Test(devices, a_tensor_prints_once_every_stream_has_reached_it)
{
    char text[100] = "";
    FILE *file = fmemopen(text, sizeof text, "w");
    rw_tensor *x = ON_GPU(counting(RW_I32, RW_SHAPE(2, 2), 1));
    ASSERT_OK(rw_context_set_stream(NULL, new_stream()));
    ASSERT_OK(rw_negative(NULL, x, x));
    ASSERT_OK(rw_tensor_print(file, permuted(x, RW_AXES(1, 0))));
    fclose(file);
    cr_expect_str_eq(text, "[[-1, -3],\n [-2, -4]] i32 (2, 2)\n");
}

/* ---- Several GPUs ---- */

static void need_two_gpus(void)
{
    stop_rerouting();
    if (count_gpus() < 2)
        cr_skip_test("there is only one GPU");
}

TestSuite(two_gpus, .init = need_two_gpus);

Test(two_gpus, a_call_runs_where_its_tensors_are_and_restores_the_current_device)
{
    for (int number = 0; number < 2; number++) {
        ASSERT_CUDA(cudaSetDevice(1 - number));
        rw_tensor *one = copy_on(RW_CUDA(number), VECTOR(RW_F32, 1)), *sum = new_result();
        ASSERT_OK(rw_sum(NULL, sum, stretched(one, RW_SHAPE(1 << 20)), RW_ALL_AXES));
        cr_expect_eq(sum->device, RW_CUDA(number));
        EXPECT_VALUES(ON_CPU(sum), 1 << 20);
        rw_tensor_free(sum);
        int current;
        ASSERT_CUDA(cudaGetDevice(&current));
        cr_expect_eq(current, 1 - number);
    }
}

Test(two_gpus, do_not_mix)
{
    rw_tensor *first = ON_GPU(VECTOR(RW_F32, 1)), *second = copy_on(RW_CUDA(1), first);
    EXPECT_REFUSAL(rw_add(NULL, new_result(), first, second), RW_ERR_DEVICE,
                   "add: a is on CUDA device 0, but b is on CUDA device 1");
    second->device = RW_CUDA(0);
    EXPECT_REFUSAL(rw_add(NULL, new_result(), first, second), RW_ERR_DEVICE,
                   "add: b is marked as on CUDA device 0, but its data is on device 1");
}

Test(two_gpus, a_stream_serves_its_own_gpu_and_copies_to_the_other)
{
    rw_tensor *first = ON_GPU(VECTOR(RW_F32, 1, 2)),
              *second = copy_on(RW_CUDA(1), VECTOR(RW_F64, 0, 0));
    ASSERT_OK(rw_context_set_stream(NULL, new_stream()));
    ASSERT_OK(rw_negative(NULL, first, first));
    ASSERT_OK(rw_copy(NULL, second, first));
    cr_expect_eq(rw_negative(NULL, second, second), RW_ERR_DEVICE);
    ASSERT_OK(rw_context_set_stream(NULL, NULL));
    EXPECT_VALUES(ON_CPU(second), -1, -2);
}
