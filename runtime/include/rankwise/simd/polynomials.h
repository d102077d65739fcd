/* Written by tools/fit_polynomials.c. Coefficients start at the highest power. */
#ifndef RANKWISE_SIMD_POLYNOMIALS_H
#define RANKWISE_SIMD_POLYNOMIALS_H

/* clang-format off */
#define RW_TANH_NEAR 0.625F
#define RW_ERFC_MIDDLE 3
#define RW_ERFC_FAR_F32 10.25F
#define RW_ERFC_FAR_F64 27.25

/* exp(x) for |x| <= ln(2) / 2 */
static const float rw_exp_terms_f32[] = {
    0x1.6d1106p-10F, 0x1.120b6cp-7F, 0x1.55551ap-5F, 0x1.5554dcp-3F,
    0x1p-1F, 1, 1,
};
static const double rw_exp_terms_f64[] = {
    0x1.af38c5253fdfbp-26, 0x1.289183bd1c9b7p-22, 0x1.71de0d9da7c09p-19, 0x1.a019b90e74e6cp-16,
    0x1.a01a01a7cae4dp-13, 0x1.6c16c1788b8d8p-10, 0x1.11111111109a3p-7, 0x1.5555555553d63p-5,
    0x1.5555555555556p-3, 0x1.0000000000001p-1, 1, 1,
};

/* (exp(x) - 1) / x for |x| <= ln(2) / 32 */
static const float rw_exp_fine_terms_f32[] = {
    0x1.55565cp-3F, 0x1.000148p-1F, 1,
};
static const double rw_exp_fine_terms_f64[] = {
    0x1.6c17bb5c1a54ep-10, 0x1.11120b00c1d1ap-7, 0x1.555555551947dp-5, 0x1.55555554dd3b7p-3,
    0x1p-1, 1,
};

/* 2^x for |x| <= 1 / 2 */
static const float rw_exp2_terms_f32[] = {
    0x1.44138ap-13F, 0x1.5f089p-10F, 0x1.3b2a54p-7F, 0x1.c6af6cp-5F,
    0x1.ebfbep-3F, 0x1.62e43p-1F, 1,
};
static const double rw_exp2_terms_f64[] = {
    0x1.e9d2af0128445p-32, 0x1.e606323e02838p-28, 0x1.b524fbc61ede1p-24, 0x1.62bfd47f17c77p-20,
    0x1.ffcbfc66a2b5p-17, 0x1.430913096cdcp-13, 0x1.5d87fe78a53c2p-10, 0x1.3b2ab6fba1de8p-7,
    0x1.c6b08d704a0c1p-5, 0x1.ebfbdff82c598p-3, 0x1.62e42fefa39efp-1, 1,
};

/* (log(1 + x) - x) / x^2 */
static const float rw_log_terms_f32[] = {
    -0x1.3a4ff6p-4F, 0x1.048f72p-3F, -0x1.0cda32p-3F, 0x1.22ea5ap-3F,
    -0x1.548382p-3F, 0x1.99a012p-3F, -0x1.00020cp-2F, 0x1.555554p-2F,
    -0x1.fffffep-2F,
};

/* (2 atanh(s) - 2 s) / s^3, in s^2 */
static const double rw_log_terms_f64[] = {
    0x1.2b5850f0c7aafp-3, 0x1.39fe5fd31f0dcp-3, 0x1.7462b4b02e852p-3, 0x1.c71c62e56bbccp-3,
    0x1.2492492df15cp-2, 0x1.99999999952e1p-2, 0x1.5555555555558p-1,
};

/* (2 atanh(s) - 2 s - 2 s^3 / 3) / s^5, in s^2 */
static const float rw_log_tail_terms_f32[] = {
    0x1.8795bep-3F, 0x1.c6c0ecp-3F, 0x1.24928ep-2F, 0x1.99999ap-2F,
};
static const double rw_log_tail_terms_f64[] = {
    0x1.e02bf43f506bfp-4, 0x1.df7d0f987dd56p-4, 0x1.1118c6559b8e7p-3, 0x1.3b1395dae091ep-3,
    0x1.745d177a7cb0ap-3, 0x1.c71c71c6eac2fp-3, 0x1.2492492492521p-2, 0x1.999999999999ap-2,
};

/* (sinh(x) - x) / x^3, in x^2 */
static const float rw_sinh_terms_f32[] = {
    0x1.a8dc1p-13F, 0x1.1103e4p-7F, 0x1.555562p-3F,
};
static const double rw_sinh_terms_f64[] = {
    0x1.b411a391695ebp-41, 0x1.611cb53c5522ep-33, 0x1.ae6460f559cf2p-26, 0x1.71de3a4e1bce4p-19,
    0x1.a01a01a01edf8p-13, 0x1.11111111110fep-7, 0x1.5555555555555p-3,
};

/* (tanh(x) - x) / x^3, in x^2 */
static const float rw_tanh_terms_f32[] = {
    -0x1.8f8de4p-8F, 0x1.58048ep-6F, -0x1.b9258ap-5F, 0x1.110e1cp-3F,
    -0x1.555552p-2F,
};

/* (sin(x) - x) / x^3, in x^2 */
static const float rw_sin_terms_f32[] = {
    0x1.6d969ep-19F, -0x1.a0132cp-13F, 0x1.11110ep-7F, -0x1.555556p-3F,
};
static const double rw_sin_terms_f64[] = {
    -0x1.ab049d295694ep-41, 0x1.61216095710b3p-33, -0x1.ae6453efbb482p-26, 0x1.71de3a544ef39p-19,
    -0x1.a01a01a0198c3p-13, 0x1.111111111111p-7, -0x1.5555555555555p-3,
};

/* (cos(x) - 1 + x^2 / 2) / x^4, in x^2 */
static const float rw_cos_terms_f32[] = {
    0x1.9baff2p-16F, -0x1.6c1286p-10F, 0x1.555554p-5F,
};
static const double rw_cos_terms_f64[] = {
    -0x1.9060063c64715p-37, 0x1.1eeb3f0ab0dc4p-29, -0x1.27e4f9eeeb3f8p-22, 0x1.a01a019f2e85ap-16,
    -0x1.6c16c16c168dcp-10, 0x1.5555555555555p-5,
};

/* (asin(x) - x) / x^3, in x^2 */
static const float rw_asin_terms_f32[] = {
    0x1.13fed4p-5F, 0x1.18f91ep-6F, 0x1.fd8da2p-6F, 0x1.6d5bbap-5F,
    0x1.33343p-4F, 0x1.555554p-3F,
};
static const double rw_asin_terms_f64[] = {
    0x1.d7281cfbd0fap-6, -0x1.e6a148d21330bp-7, 0x1.1d156e1479644p-6, 0x1.65aea2d2a8065p-8,
    0x1.5241721319b3ap-7, 0x1.78266aa30d462p-7, 0x1.c9cf04b491f09p-7, 0x1.1c4d35e8585f5p-6,
    0x1.6e8bb1c6fee3bp-6, 0x1.f1c71c1db84a5p-6, 0x1.6db6db6e31e28p-5, 0x1.3333333332ecbp-4,
    0x1.5555555555556p-3,
};

/* (atan(x) - x) / x^3, in x^2 */
static const float rw_atan_terms_f32[] = {
    -0x1.38de56p-9F, 0x1.ba9f66p-7F, -0x1.25dc12p-5F, 0x1.0001c6p-4F,
    -0x1.6295f8p-4F, 0x1.c3f168p-4F, -0x1.246cd2p-3F, 0x1.99983cp-3F,
    -0x1.555554p-2F,
};
static const double rw_atan_terms_f64[] = {
    -0x1.8cee295b5efbfp-17, 0x1.1efad54887a7ap-13, -0x1.8a1d347064436p-11, 0x1.57c0211637abep-9,
    -0x1.aee5fceabe5bdp-8, 0x1.a1f695d757119p-7, -0x1.4b933ec802bcdp-6, 0x1.c3a933c122da2p-6,
    -0x1.147a3b0641593p-5, 0x1.3d3ebb89e794ep-5, -0x1.60ebac9bfe05ep-5, 0x1.854a725fc4a01p-5,
    -0x1.af00bbb8b734fp-5, 0x1.e1dc0d4aee1cdp-5, -0x1.1110bfea144dcp-4, 0x1.3b13aaf4e5e2fp-4,
    -0x1.745d16f2763b5p-4, 0x1.c71c71c47328ep-4, -0x1.249249248c807p-3, 0x1.99999999998f9p-3,
    -0x1.5555555555555p-2,
};

/* (erf(x) - x) / x, in x^2 */
static const float rw_erf_terms_f32[] = {
    0x1.4a569p-14F, -0x1.a45088p-11F, 0x1.54127p-8F, -0x1.b7fabap-6F,
    0x1.ce2d1p-4F, -0x1.81273ep-2F, 0x1.06eba8p-3F,
};
static const double rw_erf_terms_f64[] = {
    -0x1.ac96c66bd1f0cp-31, 0x1.d76b7b2e2e7c9p-27, -0x1.5c132c723c08p-23, 0x1.b981dc35b1f4cp-20,
    -0x1.f4ca841f1e7e2p-17, 0x1.f9a2be5b47157p-14, -0x1.c02db066fa515p-11, 0x1.565bccfa491ffp-8,
    -0x1.b82ce31203a7dp-6, 0x1.ce2f21a040f75p-4, -0x1.812746b0379c1p-2, 0x1.06eba8214db68p-3,
};

/* log2(erfc(1 + x)) */
static const float rw_erf_tail_terms_f32[] = {
    0x1.3d029ep-19F, -0x1.8ee61p-15F, 0x1.e47356p-12F, -0x1.847646p-9F,
    0x1.dc6baep-7F, -0x1.eb5d84p-5F, -0x1.376242p+0F, -0x1.e7532cp+1F,
    -0x1.558eaep+1F,
};

/* ((1 + 2 x) exp(x^2) erfc(x) - 1) / s, in s - 1 / 2, where s = x / (x + middle) */
static const float rw_erfc_terms_f32[] = {
    -0x1.2efabp-2F, -0x1.1b6be8p-2F, 0x1.49abaap-1F, 0x1.402a04p-7F,
    -0x1.86c7cep+0F, 0x1.796d2cp+1F, -0x1.b0fd76p+1F, 0x1.5d40b2p+1F,
    -0x1.8df4cep+0F, 0x1.03148cp-1F,
};

/* ((1 + 2 x) exp(x^2) erfc(x) - 1) / s, in s - 1 / 2, where s = x / (x + middle) */
static const double rw_erfc_terms_f64[] = {
    -0x1.806ab64700801p-7, -0x1.998b92c5c8d43p-6, 0x1.4d5b8c2183ac8p-10, 0x1.74f1db2816e3fp-5,
    0x1.9526fe14c0b4cp-6, -0x1.a3483255bdd7ap-5, -0x1.bb113e354dbdap-5, 0x1.a0c8d15ec6ee8p-5,
    0x1.695304eefd20cp-4, -0x1.cc0bb6a685ee8p-5, -0x1.17b53ca5156d5p-3, 0x1.6ac5513040cb8p-4,
    0x1.b202ee162a9a3p-3, -0x1.b58ae03d6e9a6p-3, -0x1.2b7898d31042p-2, 0x1.426c153b42bc3p-1,
    0x1.238721955dfdfp-7, -0x1.86984b2e5293fp+0, 0x1.79703b43817d1p+1, -0x1.b0fdddbee4347p+1,
    0x1.5d40a2324c5bdp+1, -0x1.8df4cdbd61a98p+0, 0x1.03148b5f9261dp-1,
};

/* 2^(i / 16) */
static const float rw_sixteenths_f32[] = {
    0x1p+0F, 0x1.0b5586p+0F, 0x1.172b84p+0F, 0x1.2387a6p+0F,
    0x1.306fep+0F, 0x1.3dea64p+0F, 0x1.4bfdaep+0F, 0x1.5ab07ep+0F,
    0x1.6a09e6p+0F, 0x1.7a1148p+0F, 0x1.8ace54p+0F, 0x1.9c4918p+0F,
    0x1.ae89fap+0F, 0x1.c199bep+0F, 0x1.d5818ep+0F, 0x1.ea4afap+0F,
};
static const double rw_sixteenths_f64[] = {
    0x1p+0, 0x1.0b5586cf9890fp+0, 0x1.172b83c7d517bp+0, 0x1.2387a6e756238p+0,
    0x1.306fe0a31b715p+0, 0x1.3dea64c123422p+0, 0x1.4bfdad5362a27p+0, 0x1.5ab07dd485429p+0,
    0x1.6a09e667f3bcdp+0, 0x1.7a11473eb0187p+0, 0x1.8ace5422aa0dbp+0, 0x1.9c49182a3f09p+0,
    0x1.ae89f995ad3adp+0, 0x1.c199bdd85529cp+0, 0x1.d5818dcfba487p+0, 0x1.ea4afa2a490dap+0,
};
/* clang-format on */

#endif
