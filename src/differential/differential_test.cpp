#include "bmrfmi/differential/differential_test.hpp"

#include <algorithm>
#include <cmath>

#include "bmrfmi/core/portable_math.hpp"
#include "bmrfmi/stats/distributions.hpp"

namespace bmrfmi {
namespace {

struct Moments {
  std::vector<double> mean;
  std::vector<double> squares;
};

Moments moments(const std::vector<double>& by_sample, std::size_t genes,
                const std::vector<std::size_t>& samples) {
  Moments result{std::vector<double>(genes), std::vector<double>(genes)};
  const double* origin = &by_sample[samples.front() * genes];
  for (const std::size_t sample : samples) {
    const double* values = &by_sample[sample * genes];
    for (std::size_t gene = 0; gene < genes; ++gene) {
      const double offset = values[gene] - origin[gene];
      result.mean[gene] += offset;
      result.squares[gene] += offset * offset;
    }
  }
  for (std::size_t gene = 0; gene < genes; ++gene) {
    const double mean = result.mean[gene] / static_cast<double>(samples.size());
    result.squares[gene] -= mean * result.mean[gene];
    result.mean[gene] = origin[gene] + mean;
  }
  return result;
}

}  // namespace

DifferentialTest::DifferentialTest(const Expression& expression, const Design& design, TestKind kind)
    : gene_count_(expression.genes.size()), by_sample_(expression.values.size()), kind_(kind) {
  for (std::size_t sample = 0; sample < design.is_case.size(); ++sample) {
    (design.is_case[sample] ? cases_ : controls_).push_back(sample);
    for (std::size_t gene = 0; gene < gene_count_; ++gene)
      by_sample_[sample * gene_count_ + gene] = expression.row(gene)[sample];
  }
}

Differences DifferentialTest::compare(const std::vector<std::size_t>& cases,
                                      const std::vector<std::size_t>& controls) const {
  const Moments a = moments(by_sample_, gene_count_, cases);
  const Moments b = moments(by_sample_, gene_count_, controls);
  const auto m = static_cast<double>(cases.size());
  const auto n = static_cast<double>(controls.size());
  Differences result;
  for (std::size_t gene = 0; gene < gene_count_; ++gene) {
    double df = m + n - 2;
    double variance = (a.squares[gene] + b.squares[gene]) / df * (1 / m + 1 / n);
    if (kind_ == TestKind::welch) {
      const double u = a.squares[gene] / (m * (m - 1));
      const double v = b.squares[gene] / (n * (n - 1));
      variance = u + v;
      df = variance * variance / (u * u / (m - 1) + v * v / (n - 1));
    }
    const double change = a.mean[gene] - b.mean[gene];
    const double t = variance > 0 ? change / std::sqrt(variance) : 0;
    const double log_p = log_two_sided_p(t, df);
    result.log2_fold_change.push_back(change);
    result.t.push_back(t);
    result.p_value.push_back(portable_exp(log_p));
    result.z.push_back(std::max(z_floor, z_from_log_p(log_p)));
  }
  return result;
}

Differences DifferentialTest::observed() const {
  return compare(cases_, controls_);
}

std::vector<double> DifferentialTest::bootstrap_z(Random& random) const {
  const auto draw = [&](const std::vector<std::size_t>& group) {
    std::vector<std::size_t> drawn(group.size());
    for (auto& sample : drawn) sample = group[random.below(group.size())];
    return drawn;
  };
  const auto cases = draw(cases_);
  return compare(cases, draw(controls_)).z;
}

std::vector<double> DifferentialTest::permuted_z(Random& random) const {
  std::vector<std::size_t> all = cases_;
  all.insert(all.end(), controls_.begin(), controls_.end());
  random.shuffle(std::span(all));
  const auto split = all.begin() + static_cast<std::ptrdiff_t>(cases_.size());
  return compare({all.begin(), split}, {split, all.end()}).z;
}

}  // namespace bmrfmi
