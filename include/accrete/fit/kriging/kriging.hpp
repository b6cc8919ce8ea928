#pragma once

// Kriging as a candidate, blended with networks by their held-out errors, and delivered as two
// networks: one that was taught its values, and one its variance.

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "accrete/core/readable.hpp"
#include "accrete/fit/kriging/process_fit.hpp"
#include "accrete/fit/teaching/made_up_rows.hpp"
#include "accrete/fit/teaching/teach.hpp"
#include "accrete/fit/teaching/teacher.hpp"

namespace accrete::detail {

class Kriging final : public Candidate {
 public:
  /// Networks that have predicted every fold of a lone target, and which output of theirs it is.
  struct Partner {
    std::shared_ptr<Candidate> networks = {};
    Index output = 0;
  };

  /// The view is of one target, or of a field of many.
  Kriging(const FitData& data, Committee view, bool with_slopes, Partner partner,
          Supervisor& supervisor)
      : Candidate(data, std::move(view)),
        runs_(data, this->view(), with_slopes),
        fit_(runs_, supervisor),
        partner_(std::move(partner)) {
    if (fit_.components() == 0) return;
    find_cases();
    inflate(flattery());
    if (partner_.networks) blend();
  }

  std::string describe() const override {
    return concat(pupil_, " taught by kriging",
                  width() > 1 ? concat(" of ", fit_.components(), " principal components") : "",
                  share_ > 0 ? concat(", blended with ", percent(share_), " of ",
                                      partner_.networks->describe())
                             : "");
  }

  bool uses_slopes() const override {
    return !runs_.slopes.empty() || (share_ > 0 && partner_.networks->uses_slopes());
  }

  /// Teaches the networks, and from then on answers for them: what the pupil gets wrong adds to the
  /// held-out errors.
  void hand_over() {
    finished();
    inflate(std::sqrt(1 + ratio(pupil_error_ * static_cast<double>(fit_.components()),
                                loss() * static_cast<double>(width()))));
    forget_folds();
  }

  /// The held-out errors may be mostly those of a few corners. The pupil's are everywhere.
  void adapt(IntervalRule& rule, Index m) const override {
    rule.widen(std::sqrt(
        flattery()));  // half as much again, for its scales and its blend, and for having won
    const Vector loadings = fit_.directions().col(m);
    const double missed = gaussian_shortfall(rule) * pupil_error_ * dot(loadings, loadings);
    for (double& noise : rule.noise) noise += missed;
  }

 private:
  /// Its lengths have seen the held-out rows, which flatters it by about a nat for each.
  double flattery() const {
    return std::exp(static_cast<double>(runs_.features.rows() + 1) /
                    static_cast<double>(runs_.count() + std::ssize(runs_.slopes)));
  }

  static void move(HeldOutCase& c, double step) {
    c.uncertainty.value += step;
    if (c.weight > 0) c.residual -= step;
  }

  void inflate(double factor) {
    for (Cases& cases : cases_) {
      for (HeldOutCase& c : cases) move(c, (1 - factor) * c.residual);
    }
  }

  bool predict_fold(Index fold, HeldOut& held_out) override {
    if (cases_.empty()) return false;
    held_out.outputs.resize(width());
    for (Index m = 0; m < width(); ++m)
      held_out.outputs[m].assign(cases_[m].begin(), cases_[m].begin() + runs_.ends[fold]);
    return true;
  }

  void find_cases() {
    const Matrix means =
        product(panel(fit_.directions()).transposed(), panel(fit_.held_out().scores));
    cases_.resize(width());
    for (Index fold = 0; fold < std::ssize(runs_.ends); ++fold) {
      const Buffer<double> raw = read_all<double>(*data().held_out(fold));
      for (Index m = 0; m < width(); ++m) {
        for (Index r = 0; r < raw.cols(); ++r) {
          const Index p = std::ssize(cases_[m]);
          const double present = runs_.present(m, p);
          cases_[m].push_back(
              {{means(m, p), fit_.variance_shares()[m] * fit_.held_out().variance[p]},
               raw.view()(target(m), r),
               present * (runs_.values(m, p) - means(m, p)),
               present * raw.view()(data().sample()->outputs(), r)});
        }
      }
    }
  }

  /// From the partner's units to these.
  double restated(double u) const {
    return view().outputs[0].map.inverse()(
        partner_.networks->view().outputs[partner_.output].map(u));
  }

  /// A share under a tenth, on either side, gains nothing that the rows could show.
  void blend() {
    std::vector<double> other;
    for (const HeldOutCase& c : partner_.networks->held_out().outputs[partner_.output])
      other.push_back(restated(c.uncertainty.value));
    share_ = blend_share(cases_[0], other);
    if (share_ < 0.1) share_ = 0;
    for (std::size_t p = 0; p < other.size(); ++p)
      move(cases_[0][p], share_ * (other[p] - cases_[0][p].uncertainty.value));
    if (share_ > 0.9) cases_.clear();
  }

  void add_partner(Panel<const double> raw, Matrix& values) const {
    const Matrix theirs = assessed(partner_.networks->finished(), data().encoding(), raw).values;
    for (Index p = 0; p < raw.cols; ++p)
      values(0, p) = std::lerp(values(0, p), restated(theirs(partner_.output, p)), share_);
  }

  Committee finish() override {
    const FitOptions& options = data().options();
    Random random(options.seed);
    const Buffer<double> raw =
        made_up_rows(data().encoding(), view().features, raw_inputs(*data().sample()).view(),
                     FitTuning::lesson_rows, random);
    const Buffer<double> features = encoded(view().features, data().encoding(), raw.view());
    auto [values, variances] = fit_.predict(features.view());
    if (share_ > 0) add_partner(raw.view(), values);

    const double error = loss() * static_cast<double>(width());
    const double typical = mean_of(fit_.held_out().variance);
    const auto [rows, weights] = rows_worth_teaching(variances, typical, random);
    const Matrix x = columns_of(to_matrix(features.view()), rows);
    const Matrix y = columns_of(values, rows);
    const auto components = static_cast<double>(fit_.components());
    Syllabus syllabus = Syllabus::of(options);
    syllabus.topologies = pupil_sizes();
    syllabus.trends = data().trends(view());
    syllabus.goal = std::max(FitTuning::pupil_share * error / components, 1e-14);
    syllabus.work *= std::sqrt(components);
    const Pupil pupil = *teach({panel(x), panel(y), weights.data()}, syllabus);
    pupil_ = "one network of " + accrete::describe(pupil.network.architecture);
    pupil_error_ = pupil.error;

    Committee committee = view();
    committee.members = {
        with_mixed_outputs(pupil.network, fit_.directions(), Vector::Zero(width()))};
    committee.log_variance = teach_variances(panel(x), {variances(rows), fit_.variance_shares()},
                                             typical, Syllabus::of(options));
    return committee;
  }

  /// The last layer must be able to carry every component.
  std::vector<Topology> pupil_sizes() const {
    const Index more = fit_.components() - 1;
    if (more > 4) return {{{24, 12 + more}}, {{32, 20 + more}}};
    return {{{6 + more}}, {{12, 8 + more}}, {{20, 14 + more}}};
  }

  Runs runs_;
  ProcessFit fit_;
  Partner partner_;
  double share_ = 0;  ///< the partner's
  std::vector<Cases> cases_;
  std::string pupil_;
  double pupil_error_ = 0;  ///< the mean square for one component
};

}  // namespace accrete::detail
