#pragma once

// The functions of an exported C header that give each channel's value and its derivatives.

#include <string_view>

namespace accrete::detail {

inline constexpr std::string_view c_values = R"(
/* From the sums of a committee's outputs to the user's units, or to probabilities. */
static inline void $_decode(const $_committee *c, const $_real *x, const $_real *sums,
                            $_real *value) {
  const int blank = $_no_input(x);
#if @_CLASSIFIES
  const $_real share = blank ? ($_real)NAN : $_sharpness[0] / ($_real)c->members;
  $_real top = sums[0], total = 0;
  for (int m = 1; m < @_CHANNELS; ++m) top = sums[m] > top ? sums[m] : top;
  for (int m = 0; m < @_CHANNELS; ++m) total += value[m] = $_exp(share * (sums[m] - top));
  for (int m = 0; m < @_CHANNELS; ++m) value[m] /= total;
#else
  for (int m = 0; m < c->outputs; ++m) {
    const $_output *o = &$_outputs[c->first_output + m];
    const $_real u = sums[m] / ($_real)c->members;
    $_real y = $_apply(&o->map, u + o->smear);
    if (o->smear > 0) y = (y + $_apply(&o->map, u - o->smear)) / 2;
    value[o->target] = blank ? ($_real)NAN : $_clamp(y, o->least, o->most);
  }
#endif
}

static inline void $_channel_values(const $_real *x, $_real *value) {
  for (const $_committee *c = $_committees; c != $_committees + @_COMMITTEES; ++c) {
    $_real features[@_FEATURES], hidden[@_HIDDEN], y[@_CHANNELS], sums[@_CHANNELS] = {0};
    $_encode(c->features, c->feature_count, x, features);
    for (int k = 0; k < c->members; ++k) {
      $_forward(&$_members[c->first_member + k], features, hidden, c->outputs, y);
      for (int m = 0; m < c->outputs; ++m) sums[m] += y[m];
    }
    $_decode(c, x, sums, value);
  }
}

/* The place in value of a committee's output m. */
static inline int $_place(const $_committee *c, int m) {
#if @_CLASSIFIES
  return c->first_output + m;
#else
  return $_outputs[c->first_output + m].target;
#endif
}

/* Turns the sums of the networks' derivatives into those of the values. */
static inline void $_decode_slopes(const $_committee *c, const $_real *sums, const $_real *value,
                                   $_real jacobian[][@_INPUTS]) {
#if @_CLASSIFIES
  (void)sums;
  for (int i = 0; i < @_INPUTS && !isnan(value[0]); ++i) {
    $_real mean = 0;
    for (int m = 0; m < @_CHANNELS; ++m) mean += value[m] * jacobian[m][i];
    for (int m = 0; m < @_CHANNELS; ++m)
      jacobian[m][i] = value[m] * (jacobian[m][i] - mean) * $_sharpness[0] / ($_real)c->members;
  }
#else
  for (int m = 0; m < c->outputs; ++m) {
    const $_output *o = &$_outputs[c->first_output + m];
    const $_real u = sums[m] / ($_real)c->members, y = value[o->target];
    const $_real slope = $_slope(&o->map, u - o->smear) + $_slope(&o->map, u + o->smear);
    const $_real factor = y > o->least && y < o->most ? slope / ($_real)(2 * c->members) : 0;
    for (int i = 0; i < @_INPUTS; ++i) jacobian[o->target][i] *= factor;
  }
#endif
}

static inline void $_channel_slopes(const $_real *x, $_real *value,
                                    $_real jacobian[][@_INPUTS]) {
  for (int m = 0; m < @_CHANNELS; ++m)
    for (int i = 0; i < @_INPUTS; ++i) jacobian[m][i] = 0;
  for (const $_committee *c = $_committees; c != $_committees + @_COMMITTEES; ++c) {
    $_real features[@_FEATURES], hidden[@_HIDDEN], y[@_CHANNELS], sums[@_CHANNELS] = {0};
    $_real rates[@_FEATURES] = {0}, slopes[@_WIDEST];
    $_encode(c->features, c->feature_count, x, features);
    for (int f = 0; f < c->feature_count; ++f) {
      const $_feature *own = &c->features[f];
      rates[f] = own->kind == @_NUMBER_FEATURE ? $_slope(&own->map, $_input(x, own->input)) : 0;
    }
    for (int k = 0; k < c->members; ++k) {
      const $_member *net = &$_members[c->first_member + k];
      const $_top top = $_forward(net, features, hidden, c->outputs, y);
      for (int m = 0; m < c->outputs; ++m) {
        $_real *row = jacobian[$_place(c, m)];
        sums[m] += y[m];
        $_backward(net, top, m, slopes);
        for (int f = 0; f < c->feature_count; ++f) row[c->features[f].input] += rates[f] * slopes[f];
      }
    }
    $_decode(c, x, sums, value);
    $_decode_slopes(c, sums, value, jacobian);
  }
}
)";

}  // namespace accrete::detail
