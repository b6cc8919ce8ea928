#pragma once

// The private part of every exported C header. Only its tables differ from model to model.

#include <string_view>

namespace accrete::detail {

inline constexpr std::string_view c_table_types = R"(
/* (curve(z) - offset) * scale, with z = clamp((x - centre) * gain + rest, least, most).
   Its slope is 0 unless x lies from low to high. */
typedef struct {
  $_real centre, gain, rest, least, most, offset, scale, low, high;
  int curve;
} $_map;

/* An input's trusted range, or the place of its levels' shares. */
typedef struct {
  $_real low, high;
  int levels, first_share;
} $_column;

/* An input through a map; or 1 if it is missing; or 1 if it has this level. */
enum { @_NUMBER_FEATURE, @_ABSENCE_FEATURE };
typedef struct {
  $_map map;
  short input, kind;
  int level;
} $_feature;

/* value = clamp((map(u - smear) + map(u + smear)) / 2, least, most) for the networks' mean u. */
typedef struct {
  $_map map;
  $_real smear, least, most;
  int target;
} $_output;

/* A periodic target: the direction of a cosine in its own channel and a sine in a later one. */
typedef struct {
  $_real period, per_radian, origin, widening;
  int target;
} $_angle;

/* Networks whose mean gives some of the channels. */
typedef struct {
  const $_feature *features;
  int feature_count, first_member, members, first_output, outputs;
} $_committee;

/* One network. Its units compute outer * tanh(inner * n) + shift, or the smooth rectifier. */
typedef struct {
  $_real inner, outer, shift;
  const $_real *weights;
  const int *widths;
  int depth, bypass, squareplus;
} $_member;

/* What widens a committee's intervals: its Laplace factor, ramps across the gaps in the data,
   and perhaps a network for the logarithm of a variance. */
typedef struct {
  const $_real *laplace, *variances;
  const $_feature *ramps;
  const $_member *log_variance;
  int basis, ramp_count;
} $_doubt;

/* An interval reaches below and above u by so many times
   sqrt(noise + spread_weight * spread + leverage_weight * leverage + gap). */
typedef struct {
  $_real below, above, spread_weight, leverage_weight;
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

static inline $_real $_centred(const $_map *map, $_real x) {
  return $_clamp((x - map->centre) * map->gain + map->rest, map->least, map->most);
}

static inline $_real $_apply(const $_map *map, $_real x) {
  return ($_curve(map->curve, $_centred(map, x)) - map->offset) * map->scale;
}

/* 0 where x is missing or held. */
static inline $_real $_slope(const $_map *map, $_real x) {
  if (!(x >= map->low && x <= map->high)) return 0;
  return map->gain * map->scale * $_curve_slope(map->curve, $_centred(map, x));
}

/* The index of a level that the training data had, or -1. */
static inline int $_level(const $_column *c, $_real x) {
  const int level = x >= 0 && x < ($_real)c->levels ? (int)x : -1;
  return level >= 0 && x <= ($_real)level && $_shares[c->first_share + level] > 0 ? level : -1;
}

/* x, moved by whole periods to lie from `start` on. */
static inline $_real $_wrap($_real x, $_real start, $_real period) {
  const $_real turns = (x - start) / period, whole = $_floor(turns);
  return isfinite(turns) && whole != 0 ? start + period * (turns - whole) : x;
}

static inline $_real $_input(const $_real *x, int i) {
#if @_HAS_PERIODS
  if ($_periods[i] > 0) return $_wrap(x[i], $_columns[i].low, $_periods[i]);
#endif
  return x[i];
}

static inline $_real $_feature_at(const $_feature *f, const $_real *inputs) {
  const $_real x = $_input(inputs, f->input);
  if (f->kind == @_ABSENCE_FEATURE) return isnan(x) ? ($_real)1 : ($_real)0;
  if (@_HAS_CATEGORIES && f->kind != @_NUMBER_FEATURE) {
    const $_column *c = &$_columns[f->input];
    const int level = $_level(c, x);
    return level < 0 ? $_shares[c->first_share + f->level] : ($_real)(level == f->level);
  }
  return isnan(x) ? 0 : $_apply(&f->map, x);
}

static inline void $_encode(const $_feature *list, int count, const $_real *x, $_real *features) {
  for (int f = 0; f < count; ++f) features[f] = $_feature_at(&list[f], x);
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
    @_EACH_LANE(k) {
      const $_real size = n[k] < 0 ? -n[k] : n[k];
      const $_real held = size < @_SQUAREPLUS_LIMIT ? size : @_SQUAREPLUS_LIMIT;
      const $_real root = $_sqrt(held * held + 4);
      n[k] = n[k] / 2 + (size > root ? size : root) / 2;
    }
    return;
  }
  /* As one loop these would branch, and not vectorise. */
  @_EACH_PACK(k)
    @_PACK_AT(n + k) = @_CLAMP_PACK(net->inner * @_PACK_OF(n + k), -@_TANH_LIMIT, @_TANH_LIMIT);
  @_EACH_PACK(k) $_tanh(n + k, net->outer, net->shift);
}

static inline $_real $_unit_slope(const $_member *net, $_real h) {
  const $_real t = (h - net->shift) / net->outer;
  const $_real held = h < @_SQUAREPLUS_LIMIT ? h : @_SQUAREPLUS_LIMIT;
  if (@_HAS_SQUAREPLUS && net->squareplus) return held * held / (held * held + 1);
  return net->inner * net->outer * (1 - t * t);
}

/* Where a pass through a network has arrived: the output layer's weights, and the units below. */
typedef struct {
  const $_real *weights, *units;
  int count;
} $_top;

/* Leaves each hidden layer's values in `hidden`, padded, one after the other. */
static inline $_top $_forward(const $_member *net, const $_real *features, $_real *hidden,
                              int count, $_real *outputs) {
  const int *width = net->widths;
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
  for (int m = 0; m < count; ++m) {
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
  const int *width = net->widths;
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
