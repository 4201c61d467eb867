// Reads everything, then times a few real tasks to estimate what the whole job needs.
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <ctime>

#include "bmrfmi/pipeline/commands.hpp"
#include "bmrfmi/pipeline/grid.hpp"
#include "bmrfmi/pipeline/prepared_run.hpp"

namespace bmrfmi {
namespace {

constexpr std::size_t most_trial_points = 25;
constexpr double wanted_seconds = 600;
constexpr std::size_t most_cores = 1024;
constexpr std::size_t cores_per_rank = 16;

/// A task's result is the processor time that the search took.
struct TrialJob {
  static constexpr const char* name = "trial";
  using Context = SearchContext;

  explicit TrialJob(Context context) : search(std::move(context)) {}

  static double thread_seconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }

  Bytes operator()(TaskKey key) const {
    const double start = thread_seconds();
    search(key);
    return pack(thread_seconds() - start);
  }

  SearchJob search;
};

struct Estimate {
  double core_seconds = 0;
  double tasks = 0;
  double searches = 0;
  /// What rank 0 holds on top of the data.
  double tally_bytes = 0;
};

Estimate try_tasks(Farm& farm, const std::vector<PreparedRun>& runs, double scale) {
  SearchContext context = search_context(runs);
  Estimate estimate;
  std::vector<Series> series;
  for (std::size_t point = 0; point < runs.size(); ++point) {
    const PreparedRun& run = runs[point];
    const auto seeds = static_cast<double>(run.seeds.size());
    for (const Draw draw : all_draws) {
      const auto replicates = scale * static_cast<double>(run.replicates(draw));
      const std::size_t tasks = run.replicates(draw) * context.plans[point].tasks_per_replicate();
      const std::size_t trials = std::min<std::size_t>(tasks, runs.size() == 1 ? 3 : 1);
      const double weight = scale * static_cast<double>(tasks) / static_cast<double>(trials);
      series.push_back({trials, [&estimate, weight](std::uint64_t, ByteView result) {
                          estimate.core_seconds += weight * unpack<double>(result);
                          return true;
                        }});
      estimate.tasks += scale * static_cast<double>(tasks);
      estimate.searches += replicates * seeds;
      estimate.tally_bytes += draw == Draw::bootstrap ? 0 : 2 * sizeof(float) * replicates * seeds;
    }
    // Two tables of counts, of 12-byte entries and about half full, over the genes that a seed ever picks.
    const double picked =
        std::min(static_cast<double>(run.study.genes().size()), 50.0 * run.config.search.max_size);
    estimate.tally_bytes += scale * 2 * 24 * picked * seeds;
  }
  farm.run<TrialJob>("trial searches", std::move(context), std::move(series));
  return estimate;
}

void print_estimate(const Estimate& estimate, double serial_seconds, int threads) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const double megabytes = static_cast<double>(usage.ru_maxrss) / 1e3 + estimate.tally_bytes / 1e6;
  fmt::print("Work: {} in {}.\n", count_of(std::llround(estimate.searches), "annealing run"),
             count_of(std::llround(estimate.tasks), "task"));
  fmt::print(
      "Estimate: {:.3g} core-hours; {} on the {} here; {:.0f} MB per rank.\n",
      (serial_seconds + estimate.core_seconds) / 3600,
      duration_in_words(serial_seconds + estimate.core_seconds / std::min<double>(threads, estimate.tasks)),
      count_of(threads, "thread"), megabytes);

  const auto cores = std::bit_ceil(
      std::clamp<std::size_t>(std::llround(estimate.core_seconds / wanted_seconds), 2, most_cores));
  // Twice the estimate, since nodes differ.
  const long minutes =
      5 + std::lround(2 * (serial_seconds + estimate.core_seconds / static_cast<double>(cores)) / 60);
  const std::size_t ranks = std::max<std::size_t>(1, cores / cores_per_rank);
  fmt::print(
      "Suggested: sbatch --nodes={0} --ntasks={0} --cpus-per-task={1} --mem={2}M --time={3}:{4:02}:00\n",
      ranks, cores / ranks, 100 * std::lround(3 + megabytes / 50), minutes / 60, minutes % 60);
}

}  // namespace

void check_command(Session& session) {
  const auto start = std::chrono::steady_clock::now();
  const Grid grid = expand_grid(session.config_source());
  RunPreparer preparer(session.log);
  Memo<std::vector<float>> mi;
  std::vector<PreparedRun> trial_runs;
  for (std::size_t point = 0; point < grid.points.size(); ++point) {
    PreparedRun run = preparer.prepare(grid.points[point].config);
    run.mi = mi.get(run.study_key + settings_text(run.config, {"mi"}),
                    [&] { return edge_mi_in_memory(session.farm, run.study, run.config.mi); });
    if (point * most_trial_points / grid.points.size() >= trial_runs.size())
      trial_runs.push_back(std::move(run));
  }
  const std::chrono::duration<double> serial = std::chrono::steady_clock::now() - start;

  const Study& study = trial_runs.front().study;
  fmt::print("The inputs are in order: {}, {}, {}, {}.\n",
             count_of(study.cohort.expression.samples.size(), "sample"),
             count_of(study.genes().size(), "gene"), count_of(study.network.edges().size(), "edge"),
             count_of(trial_runs.front().seeds.size(), "seed"));
  if (!grid.keys.empty())
    fmt::print("The estimate is for the whole sweep of {}.\n", count_of(grid.points.size(), "point"));
  const double scale = static_cast<double>(grid.points.size()) / static_cast<double>(trial_runs.size());
  print_estimate(try_tasks(session.farm, trial_runs, scale), serial.count(), session.farm.total_threads());
}

}  // namespace bmrfmi
