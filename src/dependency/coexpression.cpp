#include "bmrfmi/dependency/coexpression.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "bmrfmi/core/portable_math.hpp"
#include "bmrfmi/core/random.hpp"

namespace bmrfmi {
namespace {

// In standard deviations of random pairs. An edge counts if it passes the first bar by itself and the last
// with the help of its neighbours; those that help are the ones that pass the middle bar alone.
constexpr double least_alone = 1.5;
constexpr double least_to_help = 3.2;
constexpr double least_with_help = 3.5;
constexpr std::size_t random_pair_count = 2000;

double dot(std::span<const double> first, std::span<const double> second) {
  std::array<double, 8> sums{};
  std::size_t i = 0;
  for (; i + sums.size() <= first.size(); i += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += first[i + lane] * second[i + lane];
  }
  for (; i < first.size(); ++i) sums[0] += first[i] * second[i];
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

double quantile(std::vector<double> values, double share) {
  const auto position = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, position);
  return *position;
}

/// Fisher's transform of a correlation, against its robust centre and spread among random pairs. In real
/// cohorts any two genes are somewhat correlated, so the textbook spread would pass a large part of all
/// edges.
class Background {
 public:
  template <class Correlation>
  Background(std::size_t gene_count, std::size_t length, Correlation correlation) {
    Random random(0, "random gene pairs");
    std::vector<double> values(random_pair_count);
    for (double& value : values) {
      const GeneId first = random.below(gene_count);
      value = fisher(correlation(first, (first + 1 + random.below(gene_count - 1)) % gene_count));
    }
    centre_ = quantile(values, 0.5);
    for (double& value : values) value = std::abs(value - centre_);
    spread_ = std::max(quantile(values, 0.6827), 1 / std::sqrt(length));
  }

  double standing(double correlation) const { return std::abs(fisher(correlation) - centre_) / spread_; }

  /// The correlations that stand at `standing` below and above the centre.
  std::pair<double, double> limits(double standing) const {
    const auto inverse = [](double value) { return r_limit * (1 - 2 / (portable_exp(2 * value) + 1)); };
    return {inverse(centre_ - standing * spread_), inverse(centre_ + standing * spread_)};
  }

 private:
  /// Keeps the transform of a perfect correlation finite.
  static constexpr double r_limit = 1.0001;

  static double fisher(double r) { return portable_log((r_limit + r) / (r_limit - r)) / 2; }

  double centre_ = 0;
  double spread_ = 0;
};

/// Each gene's profile plus those of its helping neighbours: a less noisy picture of what they have in
/// common.
class Neighbourhoods {
 public:
  explicit Neighbourhoods(const Residuals& residuals, std::size_t gene_count)
      : residuals_(residuals), squared_lengths_(gene_count) {
    for (GeneId gene = 0; gene < gene_count; ++gene)
      sums_.emplace_back(residuals.of(gene).begin(), residuals.of(gene).end());
  }

  void join(Edge edge, double sign) {
    add(sums_[edge.first], edge.second, sign);
    add(sums_[edge.second], edge.first, sign);
  }

  /// Without what the two genes gave each other if they were joined with `sign`.
  double correlation(Edge edge, double sign) {
    if (sign == 0)
      return cosine(sums_[edge.first], sums_[edge.second],
                    squared_length(edge.first) * squared_length(edge.second));
    add(first_ = sums_[edge.first], edge.second, -sign);
    add(second_ = sums_[edge.second], edge.first, -sign);
    return cosine(first_, second_, dot(first_, first_) * dot(second_, second_));
  }

 private:
  static double cosine(std::span<const double> first, std::span<const double> second,
                       double squared_lengths) {
    return squared_lengths > 0 ? dot(first, second) / std::sqrt(squared_lengths) : 0;
  }

  /// Remembered, so every join() must come first.
  double squared_length(GeneId gene) {
    if (squared_lengths_[gene] == 0) squared_lengths_[gene] = dot(sums_[gene], sums_[gene]);
    return squared_lengths_[gene];
  }

  void add(std::vector<double>& sum, GeneId gene, double sign) const {
    const auto profile = residuals_.of(gene);
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += sign * profile[i];
  }

  const Residuals& residuals_;
  std::vector<std::vector<double>> sums_;
  std::vector<double> squared_lengths_;
  std::vector<double> first_;
  std::vector<double> second_;
};

}  // namespace

Residuals::Residuals(std::vector<double> values, std::size_t gene_count)
    : length_(values.size() / gene_count), values_(std::move(values)) {
  for (GeneId gene = 0; gene < gene_count; ++gene) {
    const double norm = std::sqrt(correlation(gene, gene));
    for (double& value : std::span(values_).subspan(gene * length_, length_))
      value = norm > 0 ? value / norm : 0;
  }
}

double Residuals::correlation(GeneId first, GeneId second) const {
  return dot(of(first), of(second));
}

std::vector<double> edge_coexpression(const Graph& network, const Residuals& residuals) {
  const std::vector<Edge>& edges = network.edges();
  const Background alone(network.gene_count(), residuals.length(),
                         [&](GeneId a, GeneId b) { return residuals.correlation(a, b); });
  Neighbourhoods neighbourhoods(residuals, network.gene_count());
  std::vector<double> standings(edges.size());
  std::vector<double> signs(edges.size());
  const auto [lowest_noise, highest_noise] = alone.limits(least_alone);
  for (std::size_t id = 0; id < edges.size(); ++id) {
    const double correlation = residuals.correlation(edges[id].first, edges[id].second);
    if (correlation >= lowest_noise && correlation <= highest_noise) continue;
    standings[id] = alone.standing(correlation);
    if (standings[id] > least_to_help)
      neighbourhoods.join(edges[id], signs[id] = std::copysign(1, correlation));
  }
  const Background helped(network.gene_count(), residuals.length(), [&](GeneId a, GeneId b) {
    return neighbourhoods.correlation({a, b}, 0);
  });
  for (std::size_t id = 0; id < edges.size(); ++id) {
    if (standings[id] > 0) standings[id] = helped.standing(neighbourhoods.correlation(edges[id], signs[id]));
    if (standings[id] <= least_with_help) standings[id] = 0;
  }
  return standings;
}

}  // namespace bmrfmi
