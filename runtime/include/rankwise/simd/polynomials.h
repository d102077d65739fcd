/* Written by tools/fit_polynomials.c. Coefficients start at the highest power. */
#ifndef RANKWISE_SIMD_POLYNOMIALS_H
#define RANKWISE_SIMD_POLYNOMIALS_H

/* clang-format off */
#define RW_TANH_NEAR 0.625F

/* exp(x) for |x| <= ln(2) / 2 */
static const float rw_exp_terms_f32[] = {
    0x1.6d1106p-10F,
    0x1.120b6cp-7F,
    0x1.55551ap-5F,
    0x1.5554dcp-3F,
    0x1p-1F,
    1,
    1,
};

/* The same */
static const double rw_exp_terms_f64[] = {
    0x1.af38ceea41ffcp-26,
    0x1.289183a860494p-22,
    0x1.71de0d98aa37ap-19,
    0x1.a019b90e87443p-16,
    0x1.a01a01a7cc8ffp-13,
    0x1.6c16c1788b88ap-10,
    0x1.11111111109ap-7,
    0x1.5555555553d63p-5,
    0x1.5555555555556p-3,
    0x1.0000000000001p-1,
    1,
    1,
};

/* 2^x for |x| <= 1 / 2 */
static const float rw_exp2_terms_f32[] = {
    0x1.44138ap-13F,
    0x1.5f089p-10F,
    0x1.3b2a54p-7F,
    0x1.c6af6cp-5F,
    0x1.ebfbep-3F,
    0x1.62e43p-1F,
    1,
};

/* The same */
static const double rw_exp2_terms_f64[] = {
    0x1.e9d589ef9474cp-32,
    0x1.e60637a404ce3p-28,
    0x1.b524f9def1ec8p-24,
    0x1.62bfd47b81475p-20,
    0x1.ffcbfc6789185p-17,
    0x1.430913096e9p-13,
    0x1.5d87fe78a50f4p-10,
    0x1.3b2ab6fba1ddep-7,
    0x1.c6b08d704a0c2p-5,
    0x1.ebfbdff82c598p-3,
    0x1.62e42fefa39efp-1,
    1,
};

/* (log(1 + x) - x) / x^2 */
static const float rw_log_terms_f32[] = {
    -0x1.3a4ff6p-4F,
    0x1.048f72p-3F,
    -0x1.0cda32p-3F,
    0x1.22ea5ap-3F,
    -0x1.548382p-3F,
    0x1.99a012p-3F,
    -0x1.00020cp-2F,
    0x1.555554p-2F,
    -0x1.fffffep-2F,
};

/* (2 atanh(s) - 2 s) / s^3, in s^2 */
static const double rw_log_terms_f64[] = {
    0x1.2b5850d24930bp-3,
    0x1.39fe5fd60f9e1p-3,
    0x1.7462b4b012eb8p-3,
    0x1.c71c62e56c35fp-3,
    0x1.2492492df15b8p-2,
    0x1.99999999952e1p-2,
    0x1.5555555555558p-1,
};

/* (tanh(x) - x) / x^3, in x^2 */
static const float rw_tanh_terms_f32[] = {
    -0x1.8f8de4p-8F,
    0x1.58048ep-6F,
    -0x1.b9258ap-5F,
    0x1.110e1cp-3F,
    -0x1.555552p-2F,
};
/* clang-format on */

#endif
