#pragma once

// The constants of `Automatic`, each with its unit and its reason.

#include "accrete/core/types.hpp"

namespace accrete::detail {

/// Costs are those of the whitened problem, where a squared error of 1 is the targets' variance.
/// A fall is log(cost before/cost after). "Tuned" marks a value that was found by trial and has no
/// derivation: judge a change to it with benchmarks/race.
struct AutomaticTuning {
  /// Below this cost a fit is close: its weights tend to be large and to nearly cancel, so that a
  /// large change to them undoes it. That is a property of the minimum, in any precision. Tuned.
  double close_fit = 1e-3;
  /// Below this cost float's rounding begins to slow the descent. That is a property of the
  /// arithmetic, and a close fit is often reached well before it. Tuned.
  double float_limit = 1e-4;
  /// A smaller fall is no progress, and two minima that differ by less are the same. Tuned.
  double tolerance = 0.004;
  /// Weights. A dense inverse Hessian takes far fewer steps than a limited one, as long as it stays
  /// in the cache. In float this many take 25 MB, of which half is read.
  Index most_dense_weights = 2500;

  /// Steps on minibatches. A fourth more or less of any of these changes little.
  struct Opening {
    /// Rows. With fewer than eight batches, steps on all rows gain as much in the same time.
    Index least_rows = 1536;
    /// A network with this share of the untrained cost left has learnt nothing worth keeping.
    double untrained_share = 0.99;
    /// Passes over the rows for each weight, and at most. Tuned.
    double epochs_per_weight = 0.22;
    double most_epochs = 500;
    /// Rows visited in all, so that the opening does not grow with very long data. Tuned.
    double most_visits = 15e6;
    /// Rows in the first batch, and the steps in which a batch grows by as many again. Tuned.
    Index first_batch = 192;
    Index batch_growth_steps = 600;
    /// How far a step moves a unit's weights, all added up. The output weights start at 0 and have
    /// further to go. Tuned.
    double hidden_reach = 1.1;
    double output_reach = 5;
    /// Added to the weights of a unit, so that those of a very narrow one do not leap. Tuned.
    double spare_fan_in = 2;
    /// Steps over which the rate rises, while the axes and the means are still unreliable.
    double warm_up_steps = 20;
    /// The share of the opening over which the rate goes to 0. Tuned.
    double cooling_share = 0.4;
    /// The share by which hidden weights shrink in an early step. Tuned.
    double decay = 0.002;
    /// The weights' mean covers about this fraction of the steps so far. Tuned.
    double averaged_share = 0.06;
    /// After e epochs the next pause comes in √(this·e) more, which balances the passes that pauses
    /// cost against the delay with which a good point is seen.
    double pause_epochs = 1.3;
  } opening;

  struct Soap {
    /// The memories of the gradient's mean and of its square, for each step. Tuned.
    double mean_memory = 0.975;
    double square_memory = 0.96;
    /// The axes learn from every so many gradients, and have this memory for each of those. Tuned.
    Index steps_between_looks = 3;
    double axes_memory = 0.9;
    /// The axes are updated after so many steps, and after this many times the cube of their number
    /// in the steps' own operations, so that updates take a small share of the time. Tuned.
    Index least_steps_between_updates = 25;
    double work_between_updates = 100;
    /// To turn more would cost more than the gradient of a batch.
    Index most_axes = 257;
    /// The quasi-Newton steps start with the output weights' curvature taken as this many times
    /// less than their gradient suggests. Tuned.
    double output_ease = 3;
    /// Of the layer's mean square. Less than this along an axis is too uncertain to scale by.
    /// Tuned.
    double least_square_share = 1e-4;
  } soap;

  /// Quasi-Newton steps in float.
  struct Descent {
    /// Steps that a large network remembers: the default of `Lbfgs`.
    Index memory = 20;
    /// The first sample has this many rows for each weight, and the spare ones: enough that it
    /// cannot be learnt by heart at once. Tuned.
    Index sample_rows_per_weight = 4;
    Index spare_sample_rows = 128;
    /// After an opening, it has at least one row for so many that the opening visited. Tuned.
    Index visits_per_sample_row = 50;
    /// Steps on the sample are checked on all rows after the work of this many passes over them,
    /// so the check adds little, and after this range of steps. Tuned.
    Index passes_between_checks = 4;
    Index least_sample_steps = 20;
    Index most_sample_steps = 100;
    /// The sample doubles once less than this share of its fall holds on all rows: it is then
    /// mostly its own noise that is being learnt.
    double carry_over = 0.5;
    /// Weights times rows in one iteration, about 0.4 ms, which hides the training loop's own work.
    Index iteration_work = Index{1} << 24;
    /// Steps in one iteration, so that a callback still hears from a tiny problem.
    Index most_steps = 10;
    /// Progress is judged over a step for so many weights, since a quasi-Newton method needs steps
    /// in proportion to the weights to learn the curvature. Tuned.
    Index weights_per_window_step = 4;
    /// A descent is given up if at its pace it needs more windows than this to reach its rival.
    /// Tuned.
    double windows_to_catch_up = 5;
    /// The fall over a window that keeps it going below `float_limit`, where Levenberg-Marquardt
    /// finds better minima and should take over early. Tuned.
    double handover_fall = 0.15;
  } descent;

  /// Steps in double.
  struct Polish {
    /// A descent that ends further above its rival, as a fall, is not worth polishing. Tuned.
    double most_gap = 0.1;
    /// Steps over which progress is judged. Tuned.
    Index window_steps = 10;
    /// The fall over a window that pays for Levenberg-Marquardt's dearer steps. Tuned.
    double least_fall = 0.01;
    /// Bytes for the Gauss-Newton model, about 1,700 hidden weights. Its factor's work grows with
    /// their cube. Tuned.
    double most_bytes = 64e6;
    /// Rows that give the curvature well enough: so many for each weight, and no fewer than the
    /// least. The gradient is always that of all rows, so this cannot move the minimum. Tuned.
    Index curvature_rows_per_weight = 32;
    Index least_curvature_rows = 512;
    /// The first λ, as a share of the cost: small, as the point is near a minimum. Tuned.
    double damping = 1e-3;
    /// Work in one iteration, in the nanoseconds of `work`, and the most steps that make it up.
    double iteration_work = 5e5;
    Index most_steps = 5;
  } polish;

  /// The polish in the space of the values.
  struct Interpolation {
    /// Its work grows with the cube of the values, while other steps serve all outputs at once.
    /// Tuned.
    Index most_values = 1024;
    Index most_outputs = 3;
    /// Up to this many values a step costs only a dozen in float, and gains as much. It also keeps
    /// the weights small, so it is used from the start.
    Index values_from_start = 512;
    /// The first λ, as a share of the cost; the point may be far from a minimum. Tuned.
    double damping = 0.01;
    /// As for the descent. Near an exact fit the cost falls slowly, but for a long time. Tuned.
    double windows_to_catch_up = 15;
  } interpolation;

  /// Basin hopping.
  struct Hopping {
    /// A minimum up to this many times the best cost is a good enough place to go on from. Tuned.
    double acceptance = 1.2;
    /// Rows on which a hop is planned. It only chooses a start, so a sample will do.
    Index sample_rows = 4096;
    /// Chances: of softening in place of replacing, and of replacing only one unit. Neither kind of
    /// hop suits every problem, so they are even.
    double soften_chance = 0.5;
    double single_chance = 0.5;
    /// A unit's place goes to the best of this many. The best of many would be the old unit again.
    Index candidates = 4;
    /// The chance that they are blends of old units, and the deviation of the second unit's share
    /// in a blend. Tuned.
    double blend_chance = 0.4;
    double blend_deviation = 0.3;
    /// The deviation of a fresh unit's net function: clear of saturation. Tuned.
    double fresh_deviation = 0.5;
    /// The length of a softened unit's weights, and of the noise that is added to them. At 3, tanh
    /// still has a slope over most of the whitened data. Tuned.
    double soft_length = 3;
    double noise_length = 0.6;
    /// Ridges of the output solves, as shares of a function's energy. The first two only make
    /// dependent units harmless. The last also keeps the output weights modest, and is tuned.
    double ranking_ridge = 1e-11;
    double replacing_ridge = 1e-9;
    double softening_ridge = 1e-4;
  } hopping;
};

inline constexpr AutomaticTuning automatic_tuning{};

inline bool is_close_fit(double cost) { return cost < automatic_tuning.close_fit; }

/// Too large for a dense inverse Hessian.
inline bool is_large(Index weights) { return weights > automatic_tuning.most_dense_weights; }

}  // namespace accrete::detail
