/* Calls two libraries of a user's, and the standard one. It is C++ too. */
#include <audio_ops.h>
#include <img_ops.h>
#include <rw_ops.h>

int main(void)
{
    float data[] = {1, -3, 2};
    rw_tensor x = rw_tensor_wrap(data, RW_F32, RW_SHAPE(3)), peak = RW_NEW;
    const bool failed = img_scale(NULL, &x, &x) || audio_peak(NULL, &peak, &x, RW_ALL_AXES) ||
                        rw_add(NULL, &x, &x, &peak) || rw_tensor_print(stdout, &x);
    rw_tensor_free(&peak);
    return failed;
}
