/* Exchanging tensors through DLPack. */
#include "dtype.h"
#include "memory.h"
#include "tensor.h"

#include <rankwise/dlpack.h>
#include <stdlib.h>

static const uint8_t codes[RW_DTYPE_COUNT] = {
    [RW_BOOL] = RW_DL_BOOL, [RW_I8] = RW_DL_INT,      [RW_U8] = RW_DL_UINT,
    [RW_I16] = RW_DL_INT,   [RW_U16] = RW_DL_UINT,    [RW_I32] = RW_DL_INT,
    [RW_U32] = RW_DL_UINT,  [RW_I64] = RW_DL_INT,     [RW_U64] = RW_DL_UINT,
    [RW_F16] = RW_DL_FLOAT, [RW_BF16] = RW_DL_BFLOAT, [RW_F32] = RW_DL_FLOAT,
    [RW_F64] = RW_DL_FLOAT, [RW_C64] = RW_DL_COMPLEX, [RW_C128] = RW_DL_COMPLEX,
};

/* ---- In ---- */

static rw_status read_dtype(const char *who, const rw_dl_tensor *from, rw_dtype *dtype)
{
    for (*dtype = RW_BOOL; from->lanes == 1 && *dtype < RW_DTYPE_COUNT; ++*dtype)
        if (codes[*dtype] == from->code && 8 * rw_dtype_table[*dtype].size == from->bits)
            return RW_OK;
    return RW_FAIL(RW_ERR_DTYPE, who, "no dtype has DLPack's type code %d, %d bits and %d lanes",
                   from->code, from->bits, from->lanes);
}

static rw_status read_device(const char *who, const rw_dl_tensor *from, rw_device *device)
{
    const bool on_cpu = from->device_type == RW_DL_CPU || from->device_type == RW_DL_CUDA_HOST;
    const bool on_gpu = from->device_type == RW_DL_CUDA || from->device_type == RW_DL_CUDA_MANAGED;
    if (!on_cpu && !(on_gpu && from->device_number >= 0 && from->device_number < INT32_MAX))
        return RW_FAIL(RW_ERR_DEVICE, who,
                       "DLPack's device %d of type %d is neither the CPU nor a CUDA device",
                       from->device_number, from->device_type);
    *device = on_cpu ? RW_CPU : RW_CUDA(from->device_number);
    return RW_OK;
}

static rw_status read_tensor(const char *who, const rw_dl_tensor *from, rw_tensor *tensor)
{
    rw_dtype dtype;
    rw_footprint footprint;
    RW_TRY(read_dtype(who, from, &dtype));
    if (from->rank > 0 && !from->shape)
        return RW_FAIL(RW_ERR_ARGUMENT, who, "managed has rank %d and a null shape", from->rank);
    if (from->byte_offset > INT64_MAX || from->byte_offset > UINTPTR_MAX - (uintptr_t)from->data)
        return RW_FAIL(RW_ERR_ARGUMENT, who, "managed has a byte offset beyond all memory");
    char *data = from->data ? (char *)from->data + from->byte_offset : NULL;
    *tensor = rw_tensor_wrap(data, dtype, rw_shape_of(from->rank, from->shape));
    for (int axis = 0; from->strides && axis < from->rank && axis < RW_MAX_RANK; axis++)
        tensor->strides[axis] = from->strides[axis];
    RW_TRY(read_device(who, from, &tensor->device));
    return rw_check_layout(who, "managed", tensor, &footprint);
}

/* An owner whose block is itself, and whose allocator's `user` is the managed tensor. */
static rw_status take_over(const char *who, rw_tensor *tensor, rw_tensor read, rw_allocator deleter)
{
    read.owner = malloc(sizeof *read.owner);
    if (!read.owner)
        return RW_FAIL(RW_ERR_MEMORY, who, "cannot allocate the tensor's owner");
    *read.owner = (rw_owner){deleter, read.owner};
    *tensor = read;
    return RW_OK;
}

static void release_versioned(void *managed, void *owner)
{
    const rw_dl_versioned *fields = managed;
    if (fields->deleter)
        fields->deleter(managed);
    free(owner);
}

static void release_unversioned(void *managed, void *owner)
{
    const rw_dl_unversioned *fields = managed;
    if (fields->deleter)
        fields->deleter(managed);
    free(owner);
}

static rw_status check_arguments(const char *who, const void *tensor, const void *managed)
{
    if (tensor && managed)
        return RW_OK;
    return RW_FAIL(RW_ERR_ARGUMENT, who, "%s is a null pointer", tensor ? "managed" : "tensor");
}

rw_status rw_from_dlpack(rw_tensor *tensor, struct DLManagedTensorVersioned *managed)
{
    const rw_dl_versioned *fields = (void *)managed;
    rw_tensor read;
    RW_TRY(check_arguments(__func__, tensor, managed));
    if (fields->major != RW_DLPACK_MAJOR)
        return RW_FAIL(RW_ERR_ARGUMENT, __func__, "managed is of DLPack %u.%u, not %d.x",
                       fields->major, fields->minor, RW_DLPACK_MAJOR);
    RW_TRY(read_tensor(__func__, &fields->tensor, &read));
    read.read_only = fields->flags & RW_DLPACK_READ_ONLY;
    return take_over(__func__, tensor, read, (rw_allocator){NULL, release_versioned, managed});
}

rw_status rw_from_dlpack_unversioned(rw_tensor *tensor, struct DLManagedTensor *managed)
{
    const rw_dl_unversioned *fields = (void *)managed;
    rw_tensor read;
    RW_TRY(check_arguments(__func__, tensor, managed));
    RW_TRY(read_tensor(__func__, &fields->tensor, &read));
    return take_over(__func__, tensor, read, (rw_allocator){NULL, release_unversioned, managed});
}

/* ---- Out ---- */

/* Both forms of a managed tensor, of which the consumer gets one, and what they point to. */
typedef struct parcel {
    rw_dl_versioned versioned;
    rw_dl_unversioned unversioned;
    rw_tensor tensor;
} parcel;

static void delete_parcel(parcel *own)
{
    rw_tensor_free(&own->tensor);
    free(own);
}

static void delete_versioned(struct DLManagedTensorVersioned *managed)
{
    delete_parcel(((rw_dl_versioned *)managed)->manager);
}

static void delete_unversioned(struct DLManagedTensor *managed)
{
    delete_parcel(((rw_dl_unversioned *)managed)->manager);
}

static rw_dl_tensor describe(rw_tensor *tensor)
{
    const bool on_cpu = tensor->device == RW_CPU;
    return (rw_dl_tensor){.data = tensor->data,
                          .device_type = on_cpu ? RW_DL_CPU : RW_DL_CUDA,
                          .device_number = on_cpu ? 0 : tensor->device - RW_CUDA(0),
                          .rank = tensor->rank,
                          .code = codes[tensor->dtype],
                          .bits = (uint8_t)(8 * rw_dtype_table[tensor->dtype].size),
                          .lanes = 1,
                          .shape = tensor->shape,
                          .strides = tensor->strides};
}

static rw_status pack(const char *who, rw_tensor *tensor, parcel **made)
{
    rw_footprint footprint;
    RW_TRY(rw_check_layout(who, "tensor", tensor, &footprint));
    RW_TRY(rw_check_data(NULL, who, "tensor", tensor, &footprint));
    parcel *own = *made = malloc(sizeof *own);
    if (!own)
        return RW_FAIL(RW_ERR_MEMORY, who, "cannot allocate the managed tensor");
    own->tensor = *tensor;
    tensor->owner = NULL;
    own->unversioned = (rw_dl_unversioned){describe(&own->tensor), own, delete_unversioned};
    own->versioned = (rw_dl_versioned){.major = RW_DLPACK_MAJOR,
                                       .manager = own,
                                       .deleter = delete_versioned,
                                       .flags = tensor->read_only ? RW_DLPACK_READ_ONLY : 0,
                                       .tensor = own->unversioned.tensor};
    return RW_OK;
}

rw_status rw_to_dlpack(struct DLManagedTensorVersioned **managed, rw_tensor *tensor)
{
    parcel *own;
    RW_TRY(check_arguments(__func__, tensor, managed));
    RW_TRY(pack(__func__, tensor, &own));
    *managed = (void *)&own->versioned;
    return RW_OK;
}

rw_status rw_to_dlpack_unversioned(struct DLManagedTensor **managed, rw_tensor *tensor)
{
    parcel *own;
    RW_TRY(check_arguments(__func__, tensor, managed));
    if (tensor->read_only)
        return RW_FAIL(RW_ERR_ARGUMENT, __func__,
                       "tensor is read-only, which the unversioned form cannot say");
    RW_TRY(pack(__func__, tensor, &own));
    *managed = (void *)&own->unversioned;
    return RW_OK;
}
