#include "bmrfmi/simulate/cohort.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "bmrfmi/core/portable_math.hpp"
#include "bmrfmi/core/random.hpp"

namespace bmrfmi {
namespace {

using Values = std::vector<double>;

Values normal_values(std::size_t count, Random& random) {
  Values values(count);
  for (double& value : values) value = random.normal();
  return values;
}

/// Makes `values` follow `source` by `strength`, keeping unit variance. Following the source's absolute value
/// leaves them dependent but uncorrelated.
void follow(Values& values, const Values& source, double strength, bool is_nonlinear) {
  const double mean_absolute = std::sqrt(2 / std::numbers::pi);
  for (std::size_t sample = 0; sample < values.size(); ++sample) {
    const double folded = (std::abs(source[sample]) - mean_absolute) / std::sqrt(1 - 2 / std::numbers::pi);
    values[sample] = strength * (is_nonlinear ? folded : source[sample]) +
                     std::sqrt(1 - strength * strength) * values[sample];
  }
}

void coexpress(std::vector<Values>& values, const Graph& network, const GeneSet& group,
               const SimulationOptions& options, Random& random, Random shapes) {
  const auto is_nonlinear = [&] { return shapes.uniform() < options.nonlinear_share; };
  if (options.covariance == Covariance::uniform) {
    const Values factor = normal_values(values.front().size(), random);
    for (const GeneId gene : group)
      follow(values[gene], factor, std::sqrt(options.correlation), is_nonlinear());
    return;
  }
  const Graph inside = induced_graph(network, group);
  std::vector<std::uint8_t> is_reached(group.size());
  for (GeneId root = 0; root < group.size(); ++root) {
    if (std::exchange(is_reached[root], 1) != 0) continue;
    GeneSet queue{root};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const GeneId child : inside.neighbours(queue[next])) {
        if (std::exchange(is_reached[child], 1) != 0) continue;
        follow(values[group[child]], values[group[queue[next]]], options.correlation, is_nonlinear());
        queue.push_back(child);
      }
    }
  }
}

}  // namespace

SimulatedCohort draw_cohort(const Graph& network, const Planting& planting, const SimulationOptions& options,
                            std::uint64_t random_seed, std::uint64_t number) {
  Random random(random_seed, "simulated cohort", number);
  const int samples = options.cases + options.controls;
  SimulatedCohort cohort;
  for (GeneId gene = 0; gene < network.gene_count(); ++gene)
    cohort.values.push_back(normal_values(samples, random));
  for (const auto* groups : {&planting.modules, &planting.decoys}) {
    for (const GeneSet& group : *groups)
      coexpress(cohort.values, network, group, options, random,
                Random(random_seed, "simulated shapes", group.front()));
  }
  const Values background = normal_values(samples, random);
  for (GeneId gene = 0; gene < network.gene_count(); ++gene) {
    follow(cohort.values[gene], background, std::sqrt(options.background_correlation), false);
    for (int sample = 0; sample < options.cases; ++sample)
      cohort.values[gene][sample] += planting.effects[gene];
  }

  constexpr double control_hazard = 0.06;
  for (int sample = 0; options.hazard_ratio && sample < samples; ++sample) {
    const double event_time = -portable_log(random.uniform()) /
                              (control_hazard * (sample < options.cases ? *options.hazard_ratio : 1));
    const double last_visit = 5 + 10 * random.uniform();
    cohort.time.push_back(std::min(event_time, last_visit));
    cohort.event.push_back(event_time <= last_visit ? 1 : 0);
  }
  return cohort;
}

}  // namespace bmrfmi
