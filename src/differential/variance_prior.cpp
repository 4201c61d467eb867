#include "bmrfmi/differential/variance_prior.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "bmrfmi/core/portable_math.hpp"
#include "bmrfmi/stats/averages.hpp"

namespace bmrfmi {
namespace {

// Boost's digamma calls the system log, which differs between processors. Both functions here step up to
// where their asymptotic series is exact.
constexpr double series_start = 30;

double digamma_minus_log(double x) {
  double shifted = x;
  double steps = 0;
  while (shifted < series_start) steps += 1 / shifted++;
  const double s = 1 / (shifted * shifted);
  return portable_log(shifted / x) - steps - 0.5 / shifted -
         s * (1.0 / 12 - s * (1.0 / 120 - s * (1.0 / 252 - s / 240)));
}

double trigamma(double x) {
  double steps = 0;
  while (x < series_start) {
    steps += 1 / (x * x);
    ++x;
  }
  const double s = 1 / (x * x);
  return steps + s / 2 + (1 + s * (1.0 / 6 - s * (1.0 / 30 - s * (1.0 / 42 - s / 30)))) / x;
}

double inverse_trigamma(double value) {
  double low = 1e-8;
  double high = 1e20;
  for (int step = 0; step < 60; ++step) {
    const double middle = std::sqrt(low * high);
    (trigamma(middle) > value ? low : high) = middle;
  }
  return low;
}

}  // namespace

double VariancePrior::posterior(double gene_variance, double gene_df) const {
  return std::isinf(df) ? variance : (df * variance + gene_df * gene_variance) / (df + gene_df);
}

VariancePrior fit_variance_prior(std::vector<double> variances, double df) {
  if (variances.size() < 2) return {};
  const double median = quantile(variances, 0.5);
  for (double& variance : variances) variance = std::max(variance, 1e-5 * (median > 0 ? median : 1));
  std::vector<double> logs(variances.size());
  std::transform(variances.begin(), variances.end(), logs.begin(), portable_log);
  const double centre = mean_of(logs);
  double squares = 0;
  for (const double value : logs) squares += (value - centre) * (value - centre);
  const double excess = squares / static_cast<double>(logs.size() - 1) - trigamma(df / 2);
  if (excess <= 0) return {mean_of(variances), std::numeric_limits<double>::infinity()};
  const double half_df = inverse_trigamma(excess);
  return {portable_exp(centre - digamma_minus_log(df / 2) + digamma_minus_log(half_df)), 2 * half_df};
}

}  // namespace bmrfmi
