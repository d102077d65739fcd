/* Calls an op of a library that a test generates. */
#include <rankwise.h>

rw_status img_twice(rw_context *ctx, rw_tensor *out, const rw_tensor *in_x);

int main(void)
{
    rw_tensor x = rw_tensor_wrap((float[]){1, 2, 3}, RW_F32, RW_SHAPE(3));
    return img_twice(NULL, &x, &x) != RW_OK || rw_tensor_print(stdout, &x) != RW_OK;
}
