/* Exchanging tensors through DLPack, and read-only tensors. */
#include "support/tensors.h"

#include <rankwise/dlpack.h>
#include <stdlib.h>

static float data[] = {0, 1, 2, 3, 4, 5, 6};
static int64_t shape[] = {2, 3};
static int deletions;

static void delete_versioned(struct DLManagedTensorVersioned *managed)
{
    deletions += managed != NULL;
}

static void delete_unversioned(struct DLManagedTensor *managed)
{
    deletions += managed != NULL;
}

static rw_dl_versioned lent(void)
{
    const rw_dl_tensor tensor = {data, RW_DL_CPU, 0, 2, RW_DL_FLOAT, 32, 1, shape, NULL, 0};
    return (rw_dl_versioned){1, 3, NULL, delete_versioned, 0, tensor};
}

Test(dlpack, the_structs_have_the_standards_layout)
{
    cr_expect(sizeof(rw_dl_tensor) == 48 && offsetof(rw_dl_tensor, code) == 20 &&
              offsetof(rw_dl_tensor, shape) == 24);
    cr_expect(sizeof(rw_dl_versioned) == 80 && offsetof(rw_dl_versioned, flags) == 24);
    cr_expect(sizeof(rw_dl_unversioned) == 64 && offsetof(rw_dl_unversioned, deleter) == 56);
}

Test(dlpack, a_tensor_comes_in_uncopied_and_is_deleted_once)
{
    rw_dl_versioned managed = lent();
    managed.tensor.byte_offset = sizeof(float);
    rw_tensor tensor;
    ASSERT_OK(rw_from_dlpack(&tensor, (void *)&managed));
    cr_expect(tensor.data == data + 1 && deletions == 0);
    EXPECT_SHAPE(&tensor, 2, 3);
    EXPECT_VALUES(&tensor, 1, 2, 3, 4, 5, 6);
    rw_tensor_free(&tensor);
    rw_tensor_free(&tensor);
    cr_expect_eq(deletions, 1);
}

Test(dlpack, the_older_form_comes_in_with_its_strides)
{
    rw_dl_unversioned managed = {lent().tensor, NULL, delete_unversioned};
    managed.tensor.data = data + 6;
    managed.tensor.strides = (int64_t[]){-1, -2};
    rw_tensor tensor;
    ASSERT_OK(rw_from_dlpack_unversioned(&tensor, (void *)&managed));
    EXPECT_VALUES(&tensor, 6, 4, 2, 5, 3, 1);
    rw_tensor_free(&tensor);
    cr_expect_eq(deletions, 1);
}

Test(dlpack, devices_are_told_apart)
{
    const int types[] = {RW_DL_CUDA, RW_DL_CUDA_MANAGED, RW_DL_CUDA_HOST};
    for (int i = 0; i < LENGTH(types); i++) {
        rw_dl_versioned managed = lent();
        managed.deleter = NULL;
        managed.tensor.device_type = types[i];
        managed.tensor.device_number = 2;
        rw_tensor tensor;
        ASSERT_OK(rw_from_dlpack(&tensor, (void *)&managed));
        cr_expect_eq(tensor.device, types[i] == RW_DL_CUDA_HOST ? RW_CPU : RW_CUDA(2));
        rw_tensor_free(&tensor);
    }
}

#define EXPECT_NOT_TAKEN(change, status, message)                                   \
    do {                                                                            \
        rw_dl_versioned managed = lent();                                           \
        rw_tensor tensor = RW_NEW;                                                  \
        managed.change;                                                             \
        EXPECT_REFUSAL(rw_from_dlpack(&tensor, (void *)&managed), status, message); \
        cr_expect(!tensor.dtype && deletions == 0);                                 \
    } while (0)

Test(dlpack, what_is_refused_stays_the_callers)
{
    EXPECT_NOT_TAKEN(major = 2, RW_ERR_ARGUMENT,
                     "rw_from_dlpack: managed is of DLPack 2.3, not 1.x");
    EXPECT_NOT_TAKEN(tensor.lanes = 4, RW_ERR_DTYPE,
                     "rw_from_dlpack: no dtype has DLPack's type code 2, 32 bits and 4 lanes");
    EXPECT_NOT_TAKEN(tensor.bits = 8, RW_ERR_DTYPE,
                     "rw_from_dlpack: no dtype has DLPack's type code 2, 8 bits and 1 lanes");
    EXPECT_NOT_TAKEN(
        tensor.device_type = 4, RW_ERR_DEVICE,
        "rw_from_dlpack: DLPack's device 0 of type 4 is neither the CPU nor a CUDA device");
    EXPECT_NOT_TAKEN(tensor.shape = NULL, RW_ERR_ARGUMENT,
                     "rw_from_dlpack: managed has rank 2 and a null shape");
    EXPECT_NOT_TAKEN(tensor.byte_offset = UINT64_MAX, RW_ERR_ARGUMENT,
                     "rw_from_dlpack: managed has a byte offset beyond all memory");
    EXPECT_NOT_TAKEN(tensor.rank = -1, RW_ERR_RANK,
                     "rw_from_dlpack: managed has rank -1; ranks are 0 to 16");
    EXPECT_REFUSAL(rw_from_dlpack(new_result(), NULL), RW_ERR_ARGUMENT,
                   "rw_from_dlpack: managed is a null pointer");
}

Test(dlpack, every_dtype_and_layout_makes_the_round_trip)
{
    for (rw_dtype dtype = RW_BOOL; dtype <= RW_F64; dtype++) {
        rw_tensor *view = sliced(filled(dtype, RW_SHAPE(3, 4), 1), 1, 3, 0, -2), back[2];
        struct DLManagedTensorVersioned *versioned;
        struct DLManagedTensor *unversioned;
        ASSERT_OK(rw_to_dlpack(&versioned, view));
        ASSERT_OK(rw_to_dlpack_unversioned(&unversioned, view));
        ASSERT_OK(rw_from_dlpack(&back[0], versioned));
        ASSERT_OK(rw_from_dlpack_unversioned(&back[1], unversioned));
        for (int i = 0; i < 2; i++) {
            cr_expect(back[i].data == view->data && back[i].dtype == dtype);
            cr_expect(back[i].strides[0] == 4 && back[i].strides[1] == -2);
            EXPECT_SHAPE(&back[i], 3, 2);
            rw_tensor_free(&back[i]);
        }
    }
}

static void *allocate_block(void *unused, size_t bytes)
{
    (void)unused;
    return malloc(bytes);
}

static void count_release(void *count, void *block)
{
    ++*(int *)count;
    free(block);
}

Test(dlpack, the_consumer_takes_over_a_results_memory)
{
    int releases = 0;
    rw_context *ctx;
    rw_tensor result = RW_NEW;
    ASSERT_OK(rw_context_create(&ctx));
    ASSERT_OK(
        rw_context_set_allocator(ctx, &(rw_allocator){allocate_block, count_release, &releases}));
    ASSERT_OK(rw_negative(ctx, &result, VECTOR(RW_I16, 1, 2)));
    rw_context_destroy(ctx);
    releases = 0;

    struct DLManagedTensorVersioned *managed;
    ASSERT_OK(rw_to_dlpack(&managed, &result));
    rw_tensor_free(&result);
    const rw_dl_versioned *fields = (void *)managed;
    cr_expect(releases == 0 && fields->major == 1 && fields->flags == 0);
    cr_expect(fields->tensor.code == RW_DL_INT && fields->tensor.bits == 16);
    cr_expect(fields->tensor.shape[0] == 2 && ((int16_t *)fields->tensor.data)[1] == -2);
    fields->deleter(managed);
    cr_expect_eq(releases, 1);
}

Test(dlpack, a_read_only_tensor_and_its_views_are_never_written)
{
    rw_dl_versioned managed = lent();
    managed.flags = RW_DLPACK_READ_ONLY;
    rw_tensor tensor, *other = filled(RW_F32, RW_SHAPE(2, 3), 9);
    ASSERT_OK(rw_from_dlpack(&tensor, (void *)&managed));
    EXPECT_REFUSAL(rw_add(NULL, &tensor, other, other), RW_ERR_ARGUMENT, "add: out is read-only");
    EXPECT_REFUSAL(rw_sum(NULL, sliced(&tensor, 0, 0, 1, 1), other, RW_AXES(0)), RW_ERR_ARGUMENT,
                   "sum: out is read-only");
    EXPECT_REFUSAL(rw_copy(NULL, &tensor, other), RW_ERR_ARGUMENT, "rw_copy: to is read-only");
    ASSERT_OK(rw_negative(NULL, other, &tensor));
    EXPECT_VALUES(other, -0.0, -1, -2, -3, -4, -5);

    struct DLManagedTensor *unversioned;
    struct DLManagedTensorVersioned *versioned;
    EXPECT_REFUSAL(
        rw_to_dlpack_unversioned(&unversioned, &tensor), RW_ERR_ARGUMENT,
        "rw_to_dlpack_unversioned: tensor is read-only, which the unversioned form cannot say");
    ASSERT_OK(rw_to_dlpack(&versioned, &tensor));
    cr_expect_eq(((rw_dl_versioned *)versioned)->flags, RW_DLPACK_READ_ONLY);
    ((rw_dl_versioned *)versioned)->deleter(versioned);
    cr_expect_eq(deletions, 1);
}
