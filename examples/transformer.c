/* The ops of a transformer block, each checked by a property that it must have. */
#include "common.h"

#include <math.h>
#include <rw_ops.h>
#include <transformer_ops.h>

enum { TOKENS = 48, HEADS = 4, HALF = 32, WIDTH = HEADS * 2 * HALF, BLOCK = 32 };

static float x[TOKENS][WIDTH], residual[TOKENS][WIDTH], weight[WIDTH], out[TOKENS][WIDTH];
static int32_t positions[TOKENS];

static float dot(const float *a, const float *b, int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void normalise(void)
{
    const rw_shape shape = RW_SHAPE(TOKENS, WIDTH);
    const rw_tensor in = rw_tensor_wrap(x, RW_F32, shape);
    const rw_tensor old = rw_tensor_wrap(residual, RW_F32, shape);
    const rw_tensor gain = rw_tensor_wrap(weight, RW_F32, RW_SHAPE(WIDTH));
    rw_tensor normed = rw_tensor_wrap(out, RW_F32, shape), stream = RW_NEW;
    must(transformer_add_rms_norm(NULL, &normed, &stream, &in, &old, &gain, 1e-5));
    rw_tensor_free(&stream);
    float error = 0;
    for (int t = 0; t < TOKENS; t++)
        error += fabsf(dot(out[t], out[t], WIDTH) / WIDTH - 1) / TOKENS;
    expect_below("RMS norm: a token's mean square differs from 1 by", error, 1e-4);
}

/* Every token gets the same values, so that only its position differs. */
static void rotate(void)
{
    const rw_tensor heads = rw_tensor_wrap(x, RW_F32, RW_SHAPE(HEADS, 2, HALF));
    const rw_tensor at = rw_tensor_wrap(positions, RW_I32, RW_SHAPE(TOKENS, 1));
    rw_tensor rotated = rw_tensor_wrap(out, RW_F32, RW_SHAPE(TOKENS, HEADS, 2, HALF));
    must(transformer_rope(NULL, &rotated, &heads, &at, 10000));
    const float own = dot(out[0], out[0], WIDTH), near = dot(out[0], out[5], WIDTH);
    expect_below("RoPE: the product of tokens 5 apart, over a token's own", near / own, 0.9);
    expect_below("RoPE: that product changes, 40 tokens later, by",
                 fabsf(dot(out[40], out[45], WIDTH) / near - 1), 1e-4);
}

static void attend(void)
{
    static float weights[HEADS][TOKENS][TOKENS];
    const rw_shape shape = RW_SHAPE(HEADS, TOKENS, TOKENS);
    const rw_tensor scores = rw_tensor_wrap(x, RW_F32, shape);
    const rw_tensor query = rw_tensor_wrap(positions, RW_I32, RW_SHAPE(TOKENS, 1));
    rw_tensor result = rw_tensor_wrap(weights, RW_F32, shape);
    must(transformer_causal_softmax(NULL, &result, &scores, &query, RW_AXES(-1)));
    float error = 0;
    for (int q = 0; q < TOKENS; q++) {
        float past = 0, future = 0;
        for (int k = 0; k < TOKENS; k++)
            *(k <= q ? &past : &future) += weights[HEADS - 1][q][k];
        error += fabsf(past - 1) + future;
    }
    expect_below("Causal softmax: the weight that is missing, or lies in the future", error, 1e-4);
}

static void quantise(void)
{
    const rw_shape blocks = RW_SHAPE(TOKENS, WIDTH / BLOCK, BLOCK);
    const rw_tensor in = rw_tensor_wrap(x, RW_F32, blocks);
    rw_tensor codes = RW_NEW, scales = RW_NEW, back = rw_tensor_wrap(out, RW_F32, blocks);
    must(transformer_quantize(NULL, &codes, &scales, &in));
    must(transformer_dequantize(NULL, &back, &codes, &scales));
    rw_tensor_free(&codes);
    rw_tensor_free(&scales);
    float error = 0;
    for (int t = 0; t < TOKENS; t++)
        for (int i = 0; i < WIDTH; i++)
            error = fmaxf(error, fabsf(out[t][i] - x[t][i]));
    expect_below("Quantisation: the worst error, for values up to 1", error, 0.5 / 127 + 1e-6);
}

int main(void)
{
    for (int t = 0; t < TOKENS; t++) {
        positions[t] = t;
        for (int i = 0; i < WIDTH; i++) {
            x[t][i] = random_number();
            residual[t][i] = random_number();
            weight[i] = 1;
        }
    }
    normalise();
    rotate();
    attend();
    quantise();
    return 0;
}
