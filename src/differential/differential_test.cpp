#include "bmrfmi/differential/differential_test.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "bmrfmi/core/error.hpp"
#include "bmrfmi/core/portable_math.hpp"
#include "bmrfmi/differential/variance_prior.hpp"
#include "bmrfmi/stats/distributions.hpp"

namespace bmrfmi {
namespace {

using Lanes = DifferentialTest::Lanes;
constexpr std::size_t lanes = std::tuple_size_v<Lanes>;

Lanes coordinates(std::span<const Lanes> values, const std::vector<double>& vector) {
  Lanes sum{};
  for (std::size_t unit = 0; unit < values.size(); ++unit) {
    for (std::size_t lane = 0; lane < lanes; ++lane) sum[lane] += vector[unit] * values[unit][lane];
  }
  return sum;
}

void subtract(std::span<Lanes> values, const std::vector<double>& vector, Lanes amount) {
  for (std::size_t unit = 0; unit < values.size(); ++unit) {
    const double weight = vector[unit];
    for (std::size_t lane = 0; lane < lanes; ++lane) values[unit][lane] -= weight * amount[lane];
  }
}

Lanes sum_of_squares(std::span<const Lanes> values) {
  Lanes sum{};
  for (const Lanes& value : values) {
    for (std::size_t lane = 0; lane < lanes; ++lane) sum[lane] += value[lane] * value[lane];
  }
  return sum;
}

/// The variance of the effect's coordinate, and its degrees of freedom.
struct Spread {
  double variance = 0;
  double df = 0;
};

/// Welch and Satterthwaite's, with leverages in place of 1 / n so that it also holds with covariates.
Spread separate_spread(const ModelBasis& basis, const std::array<double, 2>& squares) {
  double variance = 0;
  double uncertainty = 0;
  for (std::size_t group = 0; group < 2; ++group) {
    const double df = basis.group_df()[group];
    if (df < 1e-6) continue;
    const double part = basis.group_weight()[group] * squares[group] / df;
    variance += part;
    uncertainty += part * part / df;
  }
  return {variance, uncertainty > 0 ? variance * variance / uncertainty : 1};
}

}  // namespace

struct DifferentialTest::GeneFit {
  /// Along the effect's basis vector.
  double coordinate = 0;
  /// Of the residuals, by group.
  std::array<double, 2> squares{};
};

struct DifferentialTest::Statistic {
  double effect = 0;
  double t = 0;
  double log_p = 0;
};

DifferentialTest::DifferentialTest(const Expression& expression, const Design& design, TestKind kind)
    : kind_(kind), model_(design), basis_(model_), negligible_(expression.genes.size()) {
  if (!basis_.is_estimable()) throw std::invalid_argument("the design does not tell the two groups apart");
  const std::size_t units = model_.units.size();
  residuals_.resize((expression.genes.size() + lanes - 1) / lanes * units);
  std::vector<double> values(units);
  for (std::size_t gene = 0; gene < expression.genes.size(); ++gene) {
    const auto row = expression.row(gene);
    negligible_[gene] = 1e-24 * std::inner_product(row.begin(), row.end(), row.begin(), 0.0);
    for (std::size_t unit = 0; unit < units; ++unit) values[unit] = model_.value_of(model_.units[unit], row);
    basis_.remove_nuisance(values);
    for (std::size_t unit = 0; unit < units; ++unit)
      residuals_[gene / lanes * units + unit][gene % lanes] = values[unit];
  }
}

Differences DifferentialTest::observed() const {
  return differences(test(basis_, all_rows()));
}

std::vector<double> DifferentialTest::residuals(const Permutation& permutation) const {
  const std::size_t count = units();
  std::vector<double> by_gene(residuals_.size() * lanes);
  std::vector<Lanes> values(count);
  for (std::size_t block = 0; block < residuals_.size(); block += count) {
    fit_block(block, basis_, permutation.rows, permutation.signs, values);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      for (std::size_t unit = 0; unit < count; ++unit)
        by_gene[block * lanes + lane * count + unit] = values[unit][lane];
    }
  }
  by_gene.resize(negligible_.size() * count);
  return by_gene;
}

Differences DifferentialTest::bootstrap(Random& random) const {
  const auto first_group = static_cast<std::uint32_t>(model_.first_group_size);
  std::vector<std::uint32_t> rows(model_.units.size());
  // A draw may leave a batch in one group only, and is then made again.
  for (int attempt = 0; attempt < 1000; ++attempt) {
    for (std::size_t i = 0; i < rows.size(); ++i)
      rows[i] =
          i < first_group ? random.below(first_group) : first_group + random.below(rows.size() - first_group);
    const ModelBasis basis(model_.resampled(rows));
    if (basis.is_estimable()) return differences(test(basis, rows));
  }
  throw InputError("there are too many covariates for these samples: no resample tells the groups apart");
}

DifferentialTest::Permutation DifferentialTest::draw_permutation(Random& random) const {
  Permutation permutation{all_rows(), std::vector<double>(model_.is_paired ? units() : 0)};
  for (double& sign : permutation.signs) sign = random.below(2) == 0 ? 1 : -1;
  if (!model_.is_paired) random.shuffle(std::span(permutation.rows));
  return permutation;
}

Differences DifferentialTest::permuted(const Permutation& permutation) const {
  return differences(test(basis_, permutation.rows, permutation.signs));
}

Lanes DifferentialTest::fit_block(std::size_t block, const ModelBasis& basis,
                                  std::span<const std::uint32_t> rows, std::span<const double> signs,
                                  std::span<Lanes> values) const {
  for (std::size_t unit = 0; unit < rows.size(); ++unit) values[unit] = residuals_[block + rows[unit]];
  for (std::size_t unit = 0; unit < signs.size(); ++unit) {
    for (double& value : values[unit]) value *= signs[unit];
  }
  Lanes along{};
  for (const std::vector<double>& vector : basis.vectors()) {
    along = coordinates(values, vector);
    subtract(values, vector, along);
  }
  return along;
}

std::vector<std::uint32_t> DifferentialTest::all_rows() const {
  std::vector<std::uint32_t> rows(model_.units.size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

std::vector<DifferentialTest::GeneFit> DifferentialTest::fit(const ModelBasis& basis,
                                                             std::span<const std::uint32_t> rows,
                                                             std::span<const double> signs) const {
  std::vector<GeneFit> fits;
  fits.reserve(negligible_.size() + lanes);
  std::vector<Lanes> values(rows.size());
  for (std::size_t block = 0; block < residuals_.size(); block += rows.size()) {
    const Lanes along = fit_block(block, basis, rows, signs, values);
    const Lanes first = sum_of_squares(std::span(values).first(model_.first_group_size));
    const Lanes second = sum_of_squares(std::span(values).subspan(model_.first_group_size));
    for (std::size_t lane = 0; lane < lanes; ++lane)
      fits.push_back({along[lane], {first[lane], second[lane]}});
  }
  fits.resize(negligible_.size());
  return fits;
}

std::vector<DifferentialTest::Statistic> DifferentialTest::test(const ModelBasis& basis,
                                                                std::span<const std::uint32_t> rows,
                                                                std::span<const double> signs) const {
  const std::vector<GeneFit> fits = fit(basis, rows, signs);
  const auto df = static_cast<double>(rows.size() - basis.vectors().size());
  std::vector<double> variances(fits.size());
  for (std::size_t gene = 0; gene < fits.size(); ++gene) {
    const double squares = fits[gene].squares[0] + fits[gene].squares[1];
    variances[gene] = squares > negligible_[gene] ? squares / df : 0;
  }
  const VariancePrior prior =
      kind_ == TestKind::moderated ? fit_variance_prior(variances, df) : VariancePrior{};
  const double total_df = std::min(df + prior.df, df * static_cast<double>(fits.size()));

  std::vector<Statistic> statistics(fits.size());
  for (std::size_t gene = 0; gene < fits.size(); ++gene) {
    const Spread spread = kind_ == TestKind::welch && variances[gene] > 0
                              ? separate_spread(basis, fits[gene].squares)
                              : Spread{prior.posterior(variances[gene], df), total_df};
    const double t = spread.variance > 0 ? fits[gene].coordinate / std::sqrt(spread.variance) : 0;
    statistics[gene] = {fits[gene].coordinate / basis.effect_norm(), t, log_two_sided_p(t, spread.df)};
  }
  return statistics;
}

Differences DifferentialTest::differences(const std::vector<Statistic>& statistics) {
  Differences result;
  for (const Statistic& statistic : statistics) {
    result.log2_fold_change.push_back(statistic.effect);
    result.t.push_back(statistic.t);
    result.p_value.push_back(portable_exp(statistic.log_p));
    result.z.push_back(std::max(z_floor, z_from_log_p(statistic.log_p)));
  }
  return result;
}

}  // namespace bmrfmi
