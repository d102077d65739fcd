/* Uses two standard ops, and each of the header's macros. It is C++ too. */
#include <rw_ops.h>

int main(void)
{
    float data[2][3] = {{1, 2, 3}, {5, 6, 7}};
    rw_tensor x = rw_tensor_wrap(data, RW_F32, RW_SHAPE(2, 3)), means = RW_NEW;
    rw_tensor first = rw_tensor_wrap(data, RW_F32, RW_SCALAR);
    first.device = RW_CUDA(0);
    bool right = rw_mean(NULL, &means, &first, RW_ALL_AXES) == RW_ERR_DEVICE &&
                 rw_mean(NULL, &means, &x, RW_TRAILING_AXES) == RW_ERR_AXIS &&
                 rw_mean(NULL, &means, &x, rw_keepdims(RW_AXES(0))) == RW_OK &&
                 rw_subtract(NULL, &x, &x, &means) == RW_OK && rw_tensor_print(stdout, &x) == RW_OK;
    rw_tensor_free(&means);
    return !right;
}
