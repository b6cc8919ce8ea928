#pragma once

// The constants of `fit`. "Tuned" means found by trial on the benchmark tables and on generated
// data. Work is in the units of objective/work.hpp, and gains are in nats a row: 0.01 is about 1%
// of the RMSE.

#include <algorithm>
#include <array>

#include "accrete/core/types.hpp"

namespace accrete::detail {

struct FitTuning {
  // Samples. Decisions rest on a fair sample, so that their cost does not grow with the rows.

  /// Rows that give an error to 1%, and to 2% at quick effort.
  static constexpr Index sample_rows = 16384;
  static constexpr Index quick_sample_rows = 4096;
  /// A wide table's sample is cut to about 8 MB, but to no fewer rows than these.
  static constexpr Index sample_cells = 1'000'000;
  static constexpr Index least_sample_rows = 1000;
  /// Batch methods gain nothing measurable from more rows; Adam draws from all of them.
  static constexpr Index most_batch_rows = 100'000;
  /// A smaller share of the largest weight counts as this much, which keeps floats normal.
  static constexpr double least_weight = 1e-20;

  // Columns

  /// An input with at most so many distinct values, each met twice on average, has levels.
  static constexpr Index most_levels = 32;
  /// Over a smaller ratio of its ends, a logarithm is within 1% of a straight line.
  static constexpr double least_log_ratio = 1.1;
  /// Variance inflations: of an input that a design sets freely, of one so correlated that
  /// decorrelating is worth a try (tuned), and of one that the others all but determine.
  static constexpr double free_inflation = 5;
  static constexpr double correlated_inflation = 30;
  static constexpr double dependent_inflation = 100;
  /// With more features than this, and fewer rows to each, a selection of them is tried.
  static constexpr Index wide_features = 20;
  static constexpr Index wide_rows_per_feature = 10;

  // Folds

  /// Training on 7/8 of the rows overstates the error by a few percent. Up to twice as many
  /// observations are left out one at a time.
  static constexpr Index blocks = 8;
  /// The latest fifth is held out.
  static constexpr Index blocks_in_time = 5;
  /// Rows nearer than this share of the usual distance between neighbours are one observation.
  static constexpr double repeat_distance = 0.2;
  /// Deviations of a target, within which a repeat is a copy and says nothing new.
  static constexpr double copy_distance = 0.01;
  /// Files get doubled by accident. So many equal rows are a setting that always gives that value.
  static constexpr Index natural_copies = 5;

  // The rule

  /// Residuals are scored as Student's t, under which no row counts for more than about as many
  /// others as there are degrees of freedom. So no single row decides, and yet with many rows the
  /// ranking is that of the squared error.
  static constexpr double freedom(double rows) { return std::max(6.0, rows / 16); }
  /// Errors below this share of a target's deviation are all exact, and tie.
  static constexpr double exact = 1e-9;
  /// Standard errors of gain that it takes to claim something new: that inputs matter, that a
  /// scale or an earlier model should change. Noise passes this about once in fifty times.
  static constexpr double strong_evidence = 2;
  /// The same for classes, in nats over all the rows: log 50, for those same odds.
  static constexpr double strong_nats = 3.9;
  /// Up to so many rows it also takes that to leave a plane. Tuned.
  static constexpr Index handful = 12;
  /// The same for networks over a linear model, which they contain. A fold's few members also
  /// understate the whole committee.
  static constexpr double fair_evidence = 0.5;
  /// Standard errors of squared error that a likelier choice may lose: so many for each nat that it
  /// gains, up to a limit above 1, which one row alone can reach.
  static constexpr double veto_per_nat = 2;
  static constexpr double veto = 1.5;
  /// One block in time is a single sample of the drift, which a linear model bears better. The
  /// others must cut its squared error by a quarter.
  static constexpr double drift_margin = 0.14;
  /// A trial goes on to more folds until its gain is so many standard errors from 0. Tuned.
  static constexpr double clear_evidence = 1.5;
  /// Of the weight of the held-out rows, the most that one row of a rare class is judged with. A
  /// class of one row is always wrong when held out, and must not drown what the others show.
  static constexpr double heaviest_row = 0.02;
  /// Targets whose errors differ by more would get the wrong decay from one noise level.
  static constexpr double like_errors = 4;

  // Work

  /// work = breadth·(fixed + per_row·rows): about half the time of a tuned scikit-learn MLP, and at
  /// quick effort that of its default one.
  struct Budget {
    double fixed;
    double per_row;
    /// The search costs about as much as this many members.
    double trials;
    /// Folds are held out until they hold about this share of 4,000 or 1,200 rows.
    Index rows_for_one_fold;
    /// Up to so many rows every block is held out.
    Index rows_for_all_folds;
    Index members;
  };
  static constexpr Budget quick{1.8e7, 4.2e4, 2, 1200, 100, 2};
  static constexpr Budget normal{2e8, 5.2e5, 5, 4000, 500, 6};
  static constexpr double thorough_work = 8;
  /// Beyond so many rows the work grows only with this power of their number. Tuned.
  static constexpr double many_rows = 5e4;
  static constexpr double many_rows_power = 0.4;
  /// More features and outputs than these need more weights, and get more work in proportion.
  static constexpr double usual_breadth = 40;
  /// Weights for each feature and output that a member needs to be of use.
  static constexpr Index modest_weights = 30;
  /// Of all the committees together: as many as a model file is sure to hold.
  static constexpr Index most_weights = 6'000'000;
  /// The mean of more members gains under 1%.
  static constexpr Index most_members = 20;
  /// A member's share of its steps again, on all the rows, once it has been validated. Tuned.
  static constexpr double refinement = 0.3;

  // The search for networks. All tuned.

  static constexpr std::array<std::array<Index, 2>, 5> sizes{
      {{8, 6}, {14, 10}, {22, 16}, {32, 24}, {48, 32}}};
  /// Below this many rows, wide networks trained by Adam never won a regression.
  static constexpr Index few_rows = 2000;
  /// A standardised MSE so low that what is left depends more on training than on noise, and the
  /// further work that such a fit then gets, with few rows and with many.
  static constexpr double nearly_exact = 3e-4;
  static constexpr double exact_work_few = 1.3;
  static constexpr double exact_work_many = 2.3;
  /// A committee cancels much of a deep network's variance, which favours the larger of two.
  static constexpr double size_allowance = 0.03;
  /// In a close fit, decorrelated inputs are kept unless they are this far behind.
  static constexpr double decorrelation_allowance = 0.2;
  /// A runner-up that is no further behind makes a good partner.
  static constexpr double partner_gap = 0.06;
  /// Each input gets √rows/4 ramps, if those are so many, and up to so many for all inputs.
  static constexpr Index least_bins = 6;
  static constexpr Index most_bins = 512;
  /// Networks on those make half of a committee if the best blend would give them about as much,
  /// and all of it from twice that.
  static constexpr double binned_share = 0.4;
  /// The gain that decorrelated inputs, or another scale, must show in a small network. Less does
  /// not carry over to larger ones.
  static constexpr double view_margin = 0.03;
  /// The same for a curve on the target. Up to this much comes of evening out the noise, which the
  /// intervals do anyway, and it may cost RMSE.
  static constexpr double curve_margin = 0.3;
  /// Rows that the small networks which compare scales train on, and are judged on.
  static constexpr Index pilot_rows = 1500;
  static constexpr Index pilot_held_out = 300;

  // Carrying on

  /// Points drawn from an earlier model's domain, to hold it still where new rows say nothing.
  static constexpr Index rehearsal_rows = 512;

  // Trends

  /// Weights with signs take so many times the steps to settle. Tuned.
  static constexpr Index signed_steps = 3;

  // Derivatives

  /// Networks count a slope as the change over so many deviations of its feature: the first where
  /// slopes are as good as values, as what a network gets wrong varies about three times within
  /// one; the second where they are rougher.
  static constexpr double slope_steps[] = {0.3, 0.03};
  /// The most slopes that kriging takes beside the values. Its work grows with their cube.
  static constexpr Index kriging_slopes = 800;

  // Fields

  /// Networks learn principal components in place of so many targets or more, and kriging does
  /// from fewer, as it has a process for each.
  static constexpr Index network_field_targets = 16;
  static constexpr Index field_targets = 5;
  static constexpr Index most_components = 40;
  /// Components end where they leave this mean square, which no network would reach.
  static constexpr double field_tolerance = 1e-8;

  // Kriging

  /// It is tried up to so many features.
  static constexpr Index kriging_features = 40;
  /// Made-up rows for a pupil: a dozen to each weight of the largest.
  static constexpr Index lesson_rows = 8000;
  /// A pupil may add this share to its teacher's held-out squared error: 2% of the RMSE.
  static constexpr double pupil_share = 0.04;
  /// For each size of pupil. Tuned.
  static constexpr double pupil_work = 1e8;

  // Small models

  /// A small model's pupil may add this share to the held-out loss: 4% of the RMSE.
  static constexpr double small_share = 0.08;
  /// Of the fit's own work, for each size of pupil. Tuned.
  static constexpr double compaction_work = 0.3;

  // Glitches and peaks

  /// Deviations that a target's range must span to hint at glitches. 4,000 Gaussian values
  /// span 7.3.
  static constexpr double wild_range = 9;
  /// Robust deviations from which a residual is suspect. Noise gets there once in 16,000 rows.
  static constexpr double suspicion = 4;
  /// The same once the fit is free of the suspects: 5, and more while it rests on few rows.
  static constexpr double conviction(double rows) { return 5 * (1 + 10 / rows); }
  /// They must then stand further apart from the tail of the noise, which they no longer fill out.
  static constexpr double conviction_odds = 3;
  /// Suspects with less of the squared error raise the error of the fit by under 20%, and stay.
  static constexpr double bending_share = 1.0 / 3;
  /// A glitch can hide among up to so many rows. One is tried if it has this share of the
  /// squared error, as each of two equal ones has.
  static constexpr Index hiding_rows = 200;
  static constexpr double dominant_share = 0.25;
  /// Once there are known to be glitches, the benefit of the doubt is gone.
  static constexpr double known_bending_share = 0.05;
  /// Fits, the first included. Each takes the glitches that the last one's larger ones hid.
  static constexpr int most_rounds = 4;
  /// The share of the rows where the model knows least, and is apt to be the one that is wrong.
  static constexpr double uncertain_share = 0.2;
  /// A model's own errors have long tails. They are the likelier cause where there are fewer rows
  /// than this to a feature, and where a residual is under this share of the target's deviation.
  static constexpr double dense_rows_per_feature = 30;
  static constexpr double slight_residual = 0.05;
  /// The score that it then takes to show that the row is wrong, and not the model.
  static constexpr double overwhelming = 30;
  /// Of the target's deviation and of the rows: the least height of a peak, and its largest share.
  static constexpr double least_peak = 0.5;
  static constexpr double widest_peak = 0.05;
  /// A row whose residual is so many times the next in its peak is tried as a glitch first. Tuned.
  static constexpr double towering = 2;
  /// Beyond so many ranges of the other values, even a row without neighbours is a slip.
  static constexpr double slip_ranges = 3;
  /// A sensor has stuck if it gives one value so many times in a row. Shorter repeats must be under
  /// the first share of the rows, which makes that a chance of one in 160,000; and such runs under
  /// the second, or they are the target's nature.
  static constexpr double frozen_rows = 5;
  static constexpr double frozen_repeats = 0.05;
  static constexpr double frozen_share = 0.4;
  /// Of the target's deviation. Smaller errors may be the model's own, around an exact plateau.
  static constexpr double frozen_noise = 0.003;
  /// How often scattered glitches may pass for a peak.
  static constexpr double false_peaks = 0.02;
};

}  // namespace accrete::detail
