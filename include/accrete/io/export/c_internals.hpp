#pragma once

#include <string_view>

// The private part of every exported C header. Only its tables differ from model to model.

namespace accrete::detail {

inline constexpr std::string_view c_table_types = R"(
/* A number gives z = clamp((x - centre) * gain + offset, least, most), and its feature is z or
   (asinh(z) - warp_centre) * warp_gain. A category has a feature for each level. */
typedef struct {
  $_real centre, gain, offset, least, most, warp_centre, warp_gain;
  $_real low, high, hold_low, hold_high;
  int feature, has_number, warped, flags_missing, levels, first_share;
} $_column;

/* One network. Its units compute outer * tanh(inner * n) + shift, or the smooth rectifier. */
typedef struct {
  $_real inner, outer, shift;
  const $_real *weights;
  int first_width, depth, bypass, squareplus;
} $_member;

/* half width = multiplier * sqrt(noise + spread_weight * spread + leverage_weight * leverage) */
typedef struct {
  $_real multiplier, spread_weight, leverage_weight;
  int first_knot, last_knot;
} $_rule;
)";

inline constexpr std::string_view c_packs = R"(
/* Left alone, GCC unrolls these short loops before it tries to vectorise them. */
#if defined(__GNUC__) && __GNUC__ >= 8
#define @_EACH_LANE(k) _Pragma("GCC unroll 1") for (int k = 0; k < @_LANES; ++k)
#else
#define @_EACH_LANE(k) for (int k = 0; k < @_LANES; ++k)
#endif

/* A pack is all the lanes for Clang, which does not find the vectors itself; otherwise one lane. */
#if defined(__clang__) && __clang_major__ >= 14 && (defined(__SSE2__) || defined(__ARM_NEON))
typedef $_real $_pack __attribute__((ext_vector_type(@_LANES), aligned(sizeof($_real)), may_alias));
#define @_EACH_PACK(k) for (int k = 0; k < @_LANES; k += @_LANES)
#define @_CLAMP_PACK(x, least, most) \
  __builtin_elementwise_min(__builtin_elementwise_max(x, ($_pack)(least)), ($_pack)(most))
#else
typedef $_real $_pack;
#define @_EACH_PACK(k) @_EACH_LANE(k)
#define @_CLAMP_PACK(x, least, most) $_clamp(x, least, most)
#endif
#define @_PACK_OF(from) (*(const $_pack *)(from))
#define @_PACK_AT(to) (*($_pack *)(to))
)";

inline constexpr std::string_view c_encoding = R"(
static inline $_real $_clamp($_real x, $_real least, $_real most) {
  x = x > least ? x : least;
  return x < most ? x : most;
}

static inline $_real $_centred(const $_column *c, $_real x) {
  return $_clamp((x - c->centre) * c->gain + c->offset, c->least, c->most);
}

/* The index of a level that the training data had, or -1. */
static inline int $_level(const $_column *c, $_real x) {
  const int level = x >= 0 && x < ($_real)c->levels ? (int)x : -1;
  return level >= 0 && x <= ($_real)level && $_shares[c->first_share + level] > 0 ? level : -1;
}

static inline void $_encode(const $_real *x, $_real *features) {
  features[0] = 0;
  for (int i = 0; i < @_INPUTS; ++i) {
    const $_column *c = &$_columns[i];
    $_real *own = features + c->feature;
    if (@_HAS_CATEGORIES && c->levels > 0) {
      const int level = $_level(c, x[i]);
      for (int k = 0; k < c->levels; ++k)
        own[k] = level < 0 ? $_shares[c->first_share + k] : ($_real)(k == level);
      continue;
    }
    if (c->has_number) {
      $_real z = $_centred(c, x[i]);
      if (@_HAS_WARPS && c->warped) z = ($_asinh(z) - c->warp_centre) * c->warp_gain;
      *own++ = isnan(x[i]) ? 0 : z;
    }
    if (c->flags_missing) *own = isnan(x[i]) ? ($_real)1 : ($_real)0;
  }
}

/* The derivative of a number's feature: 0 where it is missing or held. */
static inline $_real $_feature_slope(const $_column *c, $_real x) {
  const $_real z = $_centred(c, x);
  if (!(c->has_number && x >= c->hold_low && x <= c->hold_high)) return 0;
  return @_HAS_WARPS && c->warped ? c->gain * c->warp_gain / $_sqrt(1 + z * z) : c->gain;
}

static inline int $_no_input(const $_real *x) {
  for (int i = 0; i < @_INPUTS; ++i)
    if (!isnan(x[i])) return 0;
  return 1;
}
)";

inline constexpr std::string_view c_networks = R"(
static inline int $_padded(int count) { return (count + @_LANES - 1) / @_LANES * @_LANES; }

/* sum += W * in, for one block of rows. Returns what follows W. */
static inline const $_real *$_add_product(const $_real *w, const $_real *in, int count,
                                          $_real *sum) {
  for (int i = 0; i < count; ++i, w += @_LANES)
    @_EACH_PACK(k) @_PACK_AT(sum + k) += @_PACK_OF(w + k) * in[i];
  return w;
}

/* sum = W * [in; 1] */
static inline const $_real *$_affine(const $_real *w, const $_real *in, int count, $_real *sum) {
  @_EACH_PACK(k) @_PACK_AT(sum + k) = @_PACK_OF(w + count * @_LANES + k);
  return $_add_product(w, in, count, sum) + @_LANES;
}

static inline void $_activate(const $_member *net, $_real *n) {
  if (@_HAS_SQUAREPLUS && net->squareplus) {
    @_EACH_LANE(k) n[k] = (n[k] + $_sqrt(n[k] * n[k] + 4)) / 2;
    return;
  }
  /* As one loop these would branch, and not vectorise. */
  @_EACH_PACK(k)
    @_PACK_AT(n + k) = @_CLAMP_PACK(net->inner * @_PACK_OF(n + k), -@_TANH_LIMIT, @_TANH_LIMIT);
  @_EACH_PACK(k) $_tanh(n + k, net->outer, net->shift);
}

static inline $_real $_unit_slope(const $_member *net, $_real h) {
  const $_real t = (h - net->shift) / net->outer;
  if (@_HAS_SQUAREPLUS && net->squareplus) return h * h / (h * h + 1);
  return net->inner * net->outer * (1 - t * t);
}

/* Where a pass through a network has arrived: the output layer's weights, and the units below. */
typedef struct {
  const $_real *weights, *units;
  int count;
} $_top;

/* Leaves each hidden layer's values in `hidden`, padded, one after the other. */
static inline $_top $_forward(const $_member *net, const $_real *features, $_real *hidden,
                              $_real *outputs) {
  const int *width = $_widths + net->first_width;
  $_top top = {net->weights, features, 0};
  for (int l = 0; l < net->depth; ++l) {
    top.count = $_padded(width[l + 1]);
    for (int j = 0; j < top.count; j += @_LANES) {
      $_real n[@_LANES];
      top.weights = $_affine(top.weights, top.units, width[l], n);
      $_activate(net, n);
      @_EACH_PACK(k) @_PACK_AT(hidden + j + k) = @_PACK_OF(n + k);
    }
    top.units = hidden;
    hidden += top.count;
  }
  for (int m = 0; m < @_OUTPUTS; ++m) {
    const $_real *w = top.weights + m * (top.count + 1 + net->bypass);
    $_real lanes[@_LANES] = {0}, sum = w[top.count];
    for (int i = 0; i < net->bypass; ++i) sum += w[top.count + 1 + i] * features[i];
    for (int j = 0; j < top.count; j += @_LANES)
      @_EACH_PACK(k) @_PACK_AT(lanes + k) += @_PACK_OF(w + j + k) * @_PACK_OF(top.units + j + k);
    outputs[m] = sum + (((lanes[0] + lanes[1]) + (lanes[2] + lanes[3])) +
                        ((lanes[4] + lanes[5]) + (lanes[6] + lanes[7])));
  }
  return top;
}

/* After a forward pass: the derivatives of output m with respect to the features. */
static inline void $_backward(const $_member *net, $_top top, int m, $_real *slopes) {
  const int *width = $_widths + net->first_width;
  const $_real *output = top.weights + m * (top.count + 1 + net->bypass);
  $_real deltas[@_WIDEST] = {0};
  for (int j = 0; j < @_WIDEST; ++j) slopes[j] = j < top.count ? output[j] : 0;
  for (int l = net->depth - 1; l >= 0; --l) {
    const int units = width[l + 1], block = (width[l] + 1) * @_LANES;
    top.weights -= $_padded(units) / @_LANES * block;
    for (int j = 0; j < units; ++j) deltas[j] = slopes[j] * $_unit_slope(net, top.units[j]);
    for (int i = 0; i < width[l]; ++i) slopes[i] = 0;
    for (int j = 0; j < units; ++j) {
      const $_real *w = top.weights + j / @_LANES * block + j % @_LANES;
      for (int i = 0; i < width[l]; ++i) slopes[i] += deltas[j] * w[i * @_LANES];
    }
    if (l > 0) top.units -= $_padded(width[l]);
  }
  for (int i = 0; i < net->bypass; ++i) slopes[i] += output[top.count + 1 + i];
}
)";

}  // namespace accrete::detail
