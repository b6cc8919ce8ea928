#pragma once

#include <string_view>

// The functions that users of an exported C header call.

namespace accrete::detail {

inline constexpr std::string_view c_interface = R"(
typedef struct {
  int trust;       /* the last that applies, from @_OK to @_NO_INPUT */
  int input;       /* the first input that is to blame, or -1 */
  $_real distance; /* from the training data; above 1 is far */
} $_status;

typedef struct {
  $_status status;
  $_real value[@_OUTPUTS];
#if @_HAS_INTERVALS
  $_real low[@_OUTPUTS], high[@_OUTPUTS];
#endif
  $_real jacobian[@_OUTPUTS][@_INPUTS];
} $_result;

/* x holds @_INPUTS numbers in their own units: NAN where one is missing, and for a
   category the index of its level. A classifier's values are its classes' probabilities. */
static inline void $_predict(const $_real *x, $_real *value);

/* Whether the prediction for x can be trusted. */
static inline $_status $_check(const $_real *x);

/* The values, and their derivatives: 0 for categories and for missing or held inputs. */
static inline void $_jacobian(const $_real *x, $_real *value, $_real jacobian[][@_INPUTS]);

#if @_HAS_INTERVALS
/* The values, and intervals that should hold the truth with probability @_CONFIDENCE. */
static inline void $_interval(const $_real *x, $_real *value, $_real *low, $_real *high);
#endif

#if @_CLASSIFIES
/* The label of the most probable class. */
static inline $_real $_label(const $_real *probabilities);
#endif

/* Status, values, intervals and derivatives in one call. */
static inline void $_evaluate(const $_real *x, $_result *result);

/* The number of stored results that this build fails to reproduce, which should be 0. */
static inline int $_self_test(void);
)";

inline constexpr std::string_view c_values = R"(
/* From the sum of the networks' outputs to the user's units, or to probabilities. */
static inline void $_decode(const $_real *x, const $_real *sums, $_real *value) {
  const $_real share = $_no_input(x) ? ($_real)NAN : ($_real)1 / @_MEMBERS;
#if @_CLASSIFIES
  $_real top = sums[0], total = 0;
  for (int m = 1; m < @_OUTPUTS; ++m) top = sums[m] > top ? sums[m] : top;
  for (int m = 0; m < @_OUTPUTS; ++m)
    total += value[m] = $_exp($_scales[m] * share * (sums[m] - top));
  for (int m = 0; m < @_OUTPUTS; ++m) value[m] /= total;
#else
  for (int m = 0; m < @_OUTPUTS; ++m) value[m] = $_centres[m] + $_scales[m] * share * sums[m];
#endif
}

static inline void $_predict(const $_real *x, $_real *value) {
  $_real features[@_FEATURES], hidden[@_HIDDEN], y[@_OUTPUTS], sums[@_OUTPUTS] = {0};
  $_encode(x, features);
  for (int k = 0; k < @_MEMBERS; ++k) {
    $_forward(&$_members[k], features, hidden, y);
    for (int m = 0; m < @_OUTPUTS; ++m) sums[m] += y[m];
  }
  $_decode(x, sums, value);
}

static inline void $_jacobian(const $_real *x, $_real *value, $_real jacobian[][@_INPUTS]) {
  $_real features[@_FEATURES], hidden[@_HIDDEN], y[@_OUTPUTS], sums[@_OUTPUTS] = {0};
  $_real slopes[@_WIDEST];
  $_encode(x, features);
  for (int m = 0; m < @_OUTPUTS; ++m)
    for (int i = 0; i < @_INPUTS; ++i) jacobian[m][i] = 0;
  for (int k = 0; k < @_MEMBERS; ++k) {
    const $_top top = $_forward(&$_members[k], features, hidden, y);
    for (int m = 0; m < @_OUTPUTS; ++m) {
      sums[m] += y[m];
      $_backward(&$_members[k], top, m, slopes);
      for (int i = 0; i < @_INPUTS; ++i)
        if ($_columns[i].has_number) jacobian[m][i] += slopes[$_columns[i].feature];
    }
  }
  $_decode(x, sums, value);
  for (int i = 0; i < @_INPUTS; ++i) {
    const $_real slope = $_feature_slope(&$_columns[i], x[i]) / @_MEMBERS;
    for (int m = 0; m < @_OUTPUTS; ++m) jacobian[m][i] *= slope * $_scales[m];
#if @_CLASSIFIES
    if (isnan(x[i])) continue;
    $_real mean = 0;
    for (int m = 0; m < @_OUTPUTS; ++m) mean += value[m] * jacobian[m][i];
    for (int m = 0; m < @_OUTPUTS; ++m) jacobian[m][i] = value[m] * (jacobian[m][i] - mean);
#endif
  }
}

#if @_CLASSIFIES
static inline $_real $_label(const $_real *probabilities) {
  int best = 0;
  for (int m = 1; m < @_OUTPUTS; ++m) best = probabilities[m] > probabilities[best] ? m : best;
  return isnan(probabilities[0]) ? probabilities[0] : $_labels[best];
}
#endif
)";

}  // namespace accrete::detail
