#include "plain.h"

#include <math.h>
#include <string.h>

#define FOR(i, end) for (int64_t i = 0, i##_end = (end); (i) < i##_end; (i)++)

/* ---- Elementwise ---- */

void plain_add_same(const rw_tensor *result, const rw_tensor *inputs)
{
    float *out = result->data;
    const float *a = inputs[0].data, *b = inputs[1].data;
    FOR(i, count_elements(result))
        out[i] = a[i] + b[i];
}

void plain_add_row(const rw_tensor *result, const rw_tensor *inputs)
{
    float *out = result->data;
    const float *a = inputs[0].data, *row = inputs[1].data;
    const int64_t n = result->shape[1];
    FOR(i, result->shape[0])
        FOR(j, n)
            out[i * n + j] = a[i * n + j] + row[j];
}

/* These two serve finite values only. */
static float from_half(uint16_t half)
{
    uint32_t bits = (half & 0x8000U) << 16 | (half & 0x7fffU) << 13;
    float scaled;
    memcpy(&scaled, &bits, sizeof bits);
    return scaled * 0x1p112F;
}

static uint16_t to_half(float value)
{
    float scaled = value * 0x1p-112F;
    uint32_t bits;
    memcpy(&bits, &scaled, sizeof bits);
    return (uint16_t)((bits >> 16 & 0x8000) | ((bits + 0xfff + (bits >> 13 & 1)) >> 13 & 0x7fff));
}

void plain_add_row_f16(const rw_tensor *result, const rw_tensor *inputs)
{
    uint16_t *out = result->data;
    const uint16_t *a = inputs[0].data, *row = inputs[1].data;
    const int64_t n = result->shape[1];
    FOR(i, result->shape[0])
        FOR(j, n)
            out[i * n + j] = to_half(from_half(a[i * n + j]) + from_half(row[j]));
}

void plain_add_outer(const rw_tensor *result, const rw_tensor *inputs)
{
    float *restrict out = result->data;
    const float *column = inputs[0].data, *row = inputs[1].data;
    FOR(i, result->shape[0])
        FOR(j, result->shape[1])
            *out++ = column[i] + row[j];
}

void plain_add_transposed(const rw_tensor *result, const rw_tensor *inputs)
{
    float *out = result->data;
    const float *a = inputs[0].data, *b = inputs[1].data;
    const int64_t m = result->shape[0], n = result->shape[1];
    FOR(i, m)
        FOR(j, n)
            out[i * n + j] = a[i * n + j] + b[j * m + i];
}

void plain_add_bias(const rw_tensor *result, const rw_tensor *inputs)
{
    float *restrict out = result->data;
    const float *x = inputs[0].data, *bias = inputs[1].data;
    FOR(image, result->shape[0])
        FOR(channel, result->shape[1])
            FOR(pixel, result->shape[2] * result->shape[3])
                *out++ = *x++ + bias[channel];
}

void plain_add_rank6(const rw_tensor *result, const rw_tensor *inputs)
{
    float *restrict out = result->data;
    const float *a = inputs[0].data, *b = inputs[1].data;
    const int64_t *size = result->shape;
    FOR(i, size[0])
        FOR(j, size[1])
            FOR(k, size[2])
                FOR(l, size[3])
                    FOR(m, size[4])
                        FOR(n, size[5])
                            *out++ = a[(i * size[2] + k) * size[4] + m] +
                                     b[(j * size[3] + l) * size[5] + n];
}

void plain_normalize(const rw_tensor *result, const rw_tensor *inputs)
{
    float *restrict out = result->data;
    const uint8_t *x = inputs[0].data;
    const float *mean = inputs[1].data, *std = inputs[2].data;
    FOR(pixel, result->shape[0] * result->shape[1])
        FOR(channel, 3)
            *out++ = ((float)*x++ - mean[channel]) / std[channel];
}

void plain_exp(const rw_tensor *result, const rw_tensor *inputs)
{
    float *out = result->data;
    const float *x = inputs[0].data;
    FOR(i, count_elements(result))
        out[i] = expf(x[i]);
}

void plain_bias_gelu(const rw_tensor *result, const rw_tensor *inputs)
{
    float *out = result->data;
    const float *in = inputs[0].data, *bias = inputs[1].data;
    FOR(i, result->shape[0]) {
        FOR(j, result->shape[1]) {
            float x = *in++ + bias[j];
            *out++ = x / 2 * (1 + tanhf(0.7978846F * (x + 0.044715F * x * x * x)));
        }
    }
}

/* ---- Reductions ---- */

/* In double, since a running float sum of millions is too wrong to compare with. */
static double sum_of(const float *x, int64_t count)
{
    double sum = 0;
    FOR(i, count)
        sum += x[i];
    return sum;
}

void plain_sum_rows(const rw_tensor *result, const rw_tensor *inputs)
{
    float *out = result->data;
    const float *x = inputs[0].data;
    const int64_t m = count_elements(result), n = count_elements(inputs) / m;
    FOR(i, m)
        out[i] = (float)sum_of(x + i * n, n);
}

static void sum_columns(float *restrict sums, const rw_tensor *matrix, float scale)
{
    const float *x = matrix->data;
    const int64_t n = matrix->shape[1];
    FOR(j, n)
        sums[j] = 0;
    FOR(i, matrix->shape[0])
        FOR(j, n)
            sums[j] += x[i * n + j];
    FOR(j, n)
        sums[j] *= scale;
}

void plain_sum_columns(const rw_tensor *result, const rw_tensor *inputs)
{
    sum_columns(result->data, inputs, 1);
}

void plain_mean_columns(const rw_tensor *result, const rw_tensor *inputs)
{
    sum_columns(result->data, inputs, 1 / (float)inputs->shape[0]);
}

void plain_center_columns(const rw_tensor *result, const rw_tensor *inputs)
{
    float *out = result->data, means[inputs->shape[1]];
    const float *x = inputs[0].data;
    sum_columns(means, inputs, 1 / (float)inputs->shape[0]);
    FOR(i, inputs->shape[0])
        FOR(j, inputs->shape[1])
            *out++ = *x++ - means[j];
}

static float squared_deviations(const float *x, int64_t count, float mean)
{
    float sum = 0;
    FOR(i, count)
        sum += (x[i] - mean) * (x[i] - mean);
    return sum;
}

void plain_var_channels(const rw_tensor *result, const rw_tensor *inputs)
{
    float *out = result->data;
    const int64_t images = inputs->shape[0], pixels = inputs->strides[1];
    FOR(channel, inputs->shape[1]) {
        const float *x = (const float *)inputs->data + channel * pixels;
        float mean = 0, squares = 0, count = (float)(images * pixels);
        FOR(image, images)
            mean += (float)sum_of(x + image * inputs->strides[0], pixels) / count;
        FOR(image, images)
            squares += squared_deviations(x + image * inputs->strides[0], pixels, mean);
        out[channel] = squares / count;
    }
}

void plain_argmax_columns(const rw_tensor *result, const rw_tensor *inputs)
{
    const int64_t n = inputs->shape[1];
    int64_t *out = result->data;
    const float *x = inputs[0].data;
    float best[n];
    FOR(i, inputs->shape[0]) {
        FOR(j, n) {
            if (i == 0 || x[i * n + j] > best[j]) {
                best[j] = x[i * n + j];
                out[j] = i;
            }
        }
    }
}

static float max_of(const float *x, int64_t count, int64_t stride)
{
    float max = x[0];
    FOR(i, count)
        max = x[i * stride] > max ? x[i * stride] : max;
    return max;
}

void plain_logsumexp(const rw_tensor *result, const rw_tensor *inputs)
{
    float *out = result->data;
    const int64_t n = inputs->shape[1];
    FOR(i, inputs->shape[0]) {
        const float *x = (const float *)inputs->data + i * n;
        float max = max_of(x, n, 1), sum = 0;
        FOR(j, n)
            sum += expf(x[j] - max);
        out[i] = logf(sum) + max;
    }
}

/* ---- Fused ---- */

/* Along axis 1. */
void plain_softmax(const rw_tensor *result, const rw_tensor *inputs)
{
    const int64_t n = result->shape[1], stride = result->strides[1];
    FOR(i, result->shape[0]) {
        FOR(k, stride) {
            const float *x = (const float *)inputs->data + i * n * stride + k;
            float *out = (float *)result->data + i * n * stride + k;
            float max = max_of(x, n, stride), sum = 0;
            FOR(j, n)
                sum += out[j * stride] = expf(x[j * stride] - max);
            FOR(j, n)
                out[j * stride] /= sum;
        }
    }
}

void plain_layer_norm(const rw_tensor *result, const rw_tensor *inputs)
{
    float *restrict out = result->data;
    const float *weight = inputs[1].data, *bias = inputs[2].data;
    const int64_t n = result->shape[1];
    FOR(i, result->shape[0]) {
        const float *x = (const float *)inputs->data + i * n;
        float mean = (float)sum_of(x, n) / (float)n;
        float scale = 1 / sqrtf(squared_deviations(x, n, mean) / (float)n + 1e-5F);
        FOR(j, n)
            *out++ = (x[j] - mean) * scale * weight[j] + bias[j];
    }
}

void plain_gauss_sum(const rw_tensor *result, const rw_tensor *inputs)
{
    float *out = result->data;
    const float *x = inputs[0].data, *y = inputs[1].data, *p = inputs[2].data;
    FOR(batch, result->shape[0]) {
        FOR(i, result->shape[1]) {
            float sum = 0;
            FOR(j, inputs[1].shape[2])
                sum += expf(-p[batch] * (x[i] - y[j]) * (x[i] - y[j]));
            *out++ = sum;
        }
    }
}

/* ---- Scans and order ---- */

void plain_cumsum_rows(const rw_tensor *result, const rw_tensor *inputs)
{
    float *out = result->data;
    const float *x = inputs->data;
    FOR(i, result->shape[0]) {
        float sum = 0;
        FOR(j, result->shape[1])
            *out++ = sum += *x++;
    }
}

/* `least` is in order, and has had `seen` values. */
static void keep_least(float *least, int64_t k, int64_t seen, float value)
{
    if (seen >= k && value >= least[k - 1])
        return;
    int64_t at = seen < k ? seen : k - 1;
    for (; at > 0 && least[at - 1] > value; at--)
        least[at] = least[at - 1];
    least[at] = value;
}

void plain_topk(const rw_tensor *result, const rw_tensor *inputs)
{
    const float *x = inputs->data;
    const int64_t k = result->shape[1];
    FOR(i, result->shape[0]) {
        float *out = (float *)result->data + i * k;
        FOR(j, inputs->shape[1])
            keep_least(out, k, j, -*x++);
        FOR(j, k)
            out[j] = -out[j];
    }
}

/* Hoare's selection. It leaves the smaller values before `rank`. */
static float select_in_place(float *x, int64_t count, int64_t rank)
{
    for (int64_t low = 0, high = count - 1; low < high;) {
        const float pivot = x[rank];
        int64_t i = low, j = high;
        while (i <= j) {
            while (x[i] < pivot)
                i++;
            while (pivot < x[j])
                j--;
            if (i <= j) {
                const float moved = x[i];
                x[i++] = x[j];
                x[j--] = moved;
            }
        }
        low = j < rank ? i : low;
        high = rank < i ? j : high;
    }
    return x[rank];
}

void plain_median(const rw_tensor *result, const rw_tensor *inputs)
{
    float *out = result->data;
    const int64_t n = inputs->shape[1];
    float row[n];
    FOR(i, result->shape[0]) {
        memcpy(row, (const float *)inputs->data + i * n, sizeof row);
        const float upper = select_in_place(row, n, n / 2);
        out[i] = n % 2 ? upper : (max_of(row, n / 2, 1) + upper) / 2;
    }
}

/* ---- Pairs of points ---- */

static float sqdist(const rw_tensor *inputs, int64_t i, int64_t j)
{
    const int64_t d = inputs->shape[2];
    const float *x = (const float *)inputs[0].data + i * d,
                *y = (const float *)inputs[1].data + j * d;
    float sum = 0;
    FOR(k, d)
        sum += (x[k] - y[k]) * (x[k] - y[k]);
    return sum;
}

void plain_gauss_conv(const rw_tensor *result, const rw_tensor *inputs)
{
    float *out = result->data;
    const float *b = inputs[2].data, gamma = (float)*(const double *)inputs[3].data;
    FOR(i, result->shape[0]) {
        float sum = 0;
        FOR(j, inputs[1].shape[1])
            sum += expf(-gamma * sqdist(inputs, i, j)) * b[j];
        out[i] = sum;
    }
}

/* With respect to x, or with `of_y` to y. */
static void gauss_conv_grad(const rw_tensor *result, const rw_tensor *inputs, bool of_y)
{
    float *out = result->data;
    const float *x = inputs[0].data, *y = inputs[1].data, *b = inputs[2].data, *g = inputs[3].data;
    const float gamma = (float)*(const double *)inputs[4].data;
    const int64_t d = result->shape[2];
    FOR(k, count_elements(result))
        out[k] = 0;
    FOR(i, inputs[0].shape[0]) {
        FOR(j, inputs[1].shape[1]) {
            const float pull = 2 * gamma * g[i] * b[j] * expf(-gamma * sqdist(inputs, i, j));
            FOR(k, d)
                out[(of_y ? j : i) * d + k] +=
                    (of_y ? pull : -pull) * (x[i * d + k] - y[j * d + k]);
        }
    }
}

void plain_gauss_conv_grad_x(const rw_tensor *result, const rw_tensor *inputs)
{
    gauss_conv_grad(result, inputs, false);
}

void plain_gauss_conv_grad_y(const rw_tensor *result, const rw_tensor *inputs)
{
    gauss_conv_grad(result, inputs, true);
}

void plain_nearest(const rw_tensor *result, const rw_tensor *inputs)
{
    int64_t *out = result->data;
    FOR(i, result->shape[0]) {
        float least = INFINITY;
        FOR(j, inputs[1].shape[1]) {
            const float distance = sqdist(inputs, i, j);
            if (distance < least) {
                least = distance;
                out[i] = j;
            }
        }
    }
}

void plain_knn(const rw_tensor *result, const rw_tensor *inputs)
{
    const int64_t k = result->shape[1];
    FOR(i, result->shape[0])
        FOR(j, inputs[1].shape[1])
            keep_least((float *)result->data + i * k, k, j, sqdist(inputs, i, j));
}
