/* rw_tensor_print. */
#include "device.h"
#include "dtype.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A tensor of more than WHOLE elements shows EDGE elements at each end of each axis. */
enum { WHOLE = 1000, EDGE = 3 };

static double f16_value(uint16_t bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? ldexp(fraction, -24)
                                       : ldexp(fraction + 1024, exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

static double bf16_value(uint16_t bits)
{
    uint32_t wide = (uint32_t)bits << 16;
    float value;
    memcpy(&value, &wide, sizeof value);
    return value;
}

static void print_float(FILE *file, double value)
{
    fprintf(file, "%.7g", isnan(value) ? fabs(value) : value);
}

static void print_element(FILE *file, rw_dtype dtype, const void *at)
{
    switch (dtype) {
    case RW_BOOL: fputs(*(const uint8_t *)at ? "true" : "false", file); break;
    case RW_I8: fprintf(file, "%d", *(const int8_t *)at); break;
    case RW_U8: fprintf(file, "%d", *(const uint8_t *)at); break;
    case RW_I16: fprintf(file, "%d", *(const int16_t *)at); break;
    case RW_U16: fprintf(file, "%d", *(const uint16_t *)at); break;
    case RW_I32: fprintf(file, "%" PRId32, *(const int32_t *)at); break;
    case RW_U32: fprintf(file, "%" PRIu32, *(const uint32_t *)at); break;
    case RW_I64: fprintf(file, "%" PRId64, *(const int64_t *)at); break;
    case RW_U64: fprintf(file, "%" PRIu64, *(const uint64_t *)at); break;
    case RW_F16: print_float(file, f16_value(*(const uint16_t *)at)); break;
    case RW_BF16: print_float(file, bf16_value(*(const uint16_t *)at)); break;
    case RW_F32: print_float(file, *(const float *)at); break;
    case RW_F64: print_float(file, *(const double *)at); break;
    case RW_C64: fprintf(file, "%.7g%+.7gi", *(const float *)at, ((const float *)at)[1]); break;
    case RW_C128: fprintf(file, "%.7g%+.7gi", *(const double *)at, ((const double *)at)[1]); break;
    case RW_NO_DTYPE: break;
    }
}

static void print_from(FILE *file, const rw_tensor *tensor, int axis, const char *at, bool elide)
{
    if (axis == tensor->rank) {
        print_element(file, tensor->dtype, at);
        return;
    }
    int64_t size = tensor->shape[axis];
    fputc('[', file);
    for (int64_t i = 0; i < size; i++) {
        if (i > 0 && axis + 1 == tensor->rank)
            fputs(", ", file);
        else if (i > 0)
            fprintf(file, ",\n%*s", axis + 1, "");
        if (elide && i == EDGE && size - EDGE > EDGE) {
            fputs("...", file);
            i = size - EDGE - 1;
            continue;
        }
        int64_t offset = i * tensor->strides[axis] * rw_dtype_table[tensor->dtype].size;
        print_from(file, tensor, axis + 1, at + offset, elide);
    }
    fputc(']', file);
}

static rw_status print_from_device(FILE *file, const rw_tensor *tensor)
{
    rw_tensor copy = RW_NEW;
    RW_TRY(rw_wait_for_device("rw_tensor_print", tensor->device));
    RW_TRY(rw_tensor_alloc(&copy, tensor->dtype, rw_shape_of(tensor->rank, tensor->shape), RW_CPU));
    /* A context of its own, since the default one's stream may be another GPU's. */
    rw_context plain = {.isa = RW_ISA_PORTABLE, .allocator = rw_heap_allocator};
    rw_status status = rw_copy(&plain, &copy, tensor);
    rw_context_destroy(&plain);
    if (status == RW_OK)
        status = rw_tensor_print(file, &copy);
    rw_tensor_free(&copy);
    return status;
}

rw_status rw_tensor_print(FILE *file, const rw_tensor *tensor)
{
    rw_footprint footprint;
    if (!file)
        return RW_FAIL(RW_ERR_ARGUMENT, __func__, "file is a null pointer");
    RW_TRY(rw_check_layout(__func__, "tensor", tensor, &footprint));
    RW_TRY(rw_check_data(NULL, __func__, "tensor", tensor, &footprint));
    if (tensor->device != RW_CPU)
        return print_from_device(file, tensor);
    if (footprint.count == 0)
        fputs("[]", file);
    else
        print_from(file, tensor, 0, tensor->data, footprint.count > WHOLE);
    fprintf(file, " %s %s\n", rw_dtype_name(tensor->dtype), RW_SHAPE_TEXT(tensor));
    return RW_OK;
}
