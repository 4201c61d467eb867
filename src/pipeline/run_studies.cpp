#include "bmrfmi/pipeline/run_studies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <future>

#include "bmrfmi/consensus/conclude.hpp"
#include "bmrfmi/core/error.hpp"
#include "bmrfmi/farm/stop.hpp"
#include "bmrfmi/io/result_tables.hpp"
#include "bmrfmi/pipeline/interpretation.hpp"
#include "bmrfmi/pipeline/mi_stage.hpp"
#include "bmrfmi/pipeline/summary.hpp"
#include "bmrfmi/report/run_report.hpp"

namespace bmrfmi {
namespace {

/// Runs that share a study and k take their MI from the first one's file.
void obtain_mi(Session& session, std::vector<PreparedRun>& runs) {
  std::map<Bytes, std::filesystem::path> first_files;
  for (PreparedRun& run : runs) {
    MiSettings settings = run.config.mi;
    const auto file = run.config.output / "mi.h5";
    const auto [first, is_first] = first_files.try_emplace(run.mi_key(), file);
    if (!is_first) settings.file = first->second;
    Notes notes;
    run.mi =
        obtain_edge_mi(session.farm, run.study.cohort.expression, run.study.network, settings, file, notes);
    if (is_first) session.log.add(notes);
  }
}

Series series_of(const PreparedRun& run, const SearchPlan& plan, const RunFolder& folder, Draw draw,
                 Tally& tally) {
  const bool stops_when_converged = draw == Draw::bootstrap && !run.config.bootstrap.replicates;
  const auto fold = [&tally, stops_when_converged](std::uint64_t, ByteView result) {
    tally.add(unpack<SearchBatch>(result));
    return !(stops_when_converged && has_converged(tally));
  };
  return {run.replicates(draw) * plan.tasks_per_replicate(), fold, folder.journal(name_of(draw)),
          checksum(pack(draw, plan.seeds_per_task()), folder.fingerprint())};
}

void write_tables(const PreparedRun& run, const RunFolder& folder, const Tallies& tallies,
                  const Findings& findings) {
  const auto& genes = run.study.genes();
  folder.remove_results();
  folder.write("subnetworks.tsv", subnetworks_table(findings, genes));
  folder.write("modules.tsv", modules_table(findings, genes));
  folder.write("genes.tsv", genes_table(findings, genes));
  folder.write("edges.tsv", edges_table(findings, genes, run.study.network, run.mi));
  write_frequencies(folder.path() / "frequencies.h5", tallies[Draw::bootstrap], run.seeds, genes);
}

SearchCounts counts_of(const Tallies& tallies) {
  SearchCounts counts;
  for (const Tally& tally : tallies.by_draw) {
    counts.runs += tally.searches;
    counts.scored_proposals += tally.scored_proposals;
  }
  return counts;
}

RunOutcome outcome_of(const PreparedRun& run, const Tallies& tallies, const Findings& findings) {
  RunOutcome outcome{summarise(findings, run.study.genes(), run.config.significance)};
  outcome.significant = std::ranges::count(findings.seeds, Verdict::yes, &SeedFinding::significant);
  outcome.modules = findings.modules.size();
  outcome.selected = std::ranges::count(findings.genes, true, &GeneFinding::selected);
  outcome.replicates = findings.replicates;
  outcome.stability = stability(tallies, run.seeds);
  return outcome;
}

struct SearchedRun {
  const PreparedRun& run;
  const RunFolder& folder;
  const Tallies& tallies;
  const SearchProblem& problem;
};

/// The slow steps take a thread for each run. HDF5 and the farm stay on this one.
void finish_side_by_side(Session& session, const std::vector<SearchedRun>& group,
                         std::vector<RunOutcome>& outcomes) {
  session.start_stage("modules");
  std::vector<std::future<Findings>> conclusions;
  conclusions.reserve(group.size());
  for (const SearchedRun& one : group) {
    conclusions.push_back(std::async(std::launch::async, [&one] {
      return conclude(one.problem, one.tallies, one.run.config.bootstrap, one.run.config.significance);
    }));
  }
  for (const auto& conclusion : conclusions) conclusion.wait();
  std::vector<std::future<void>> reports;
  for (const auto& [run, folder, tallies, problem] : group) {
    const Findings findings = conclusions[reports.size()].get();
    RunRecord record = interpret(session, run, findings);
    outcomes.push_back(outcome_of(run, tallies, findings));
    if (!record.validation.modules.empty()) outcomes.back().summary.push_back(validation_summary(record));
    session.start_stage("write");
    write_tables(run, folder, tallies, findings);
    reports.push_back(std::async(std::launch::async, write_interpretation, std::move(record), folder.path()));
  }
  session.start_stage("report");
  for (auto& report : reports) report.get();
  for (const SearchedRun& one : group) session.finish(one.folder, one.run.config, counts_of(one.tallies));
}

}  // namespace

std::vector<RunOutcome> run_studies(Session& session, std::vector<PreparedRun> runs) {
  std::deque<RunFolder> folders;
  for (const PreparedRun& run : runs) {
    if (!session.invocation.force && !is_run_folder(run.config.output)) {
      protect_other_mi(run.config.output / "mi.h5", run.study.cohort.expression, run.study.network,
                       run.config.mi.k);
    }
    folders.emplace_back(run.config, run.identity, session.invocation.force);
  }
  for (const RunFolder& folder : folders) session.work_in(folder);

  session.start_stage("mi");
  obtain_mi(session, runs);

  session.start_stage("search");
  SearchContext context = search_context(runs);
  std::deque<Tallies> tallies;
  std::vector<Series> series;
  for (std::size_t point = 0; point < runs.size(); ++point) {
    Tallies& own = tallies.emplace_back(runs[point].seeds.size());
    for (const Draw draw : all_draws)
      series.push_back(series_of(runs[point], context.plans[point], folders[point], draw, own[draw]));
  }
  session.farm.run<SearchJob>("search", context, std::move(series));

  session.start_stage("modules");
  const SearchJob searched(std::move(context));
  std::vector<RunOutcome> outcomes;
  std::vector<SearchedRun> group;
  for (std::size_t point = 0; point < runs.size(); ++point) {
    // Not for --max-time, or a short one could stop every attempt at the same point.
    if (const auto signal = stop_signal(); signal && point > 0) throw Stopped(*signal);
    group.push_back({runs[point], folders[point], tallies[point], searched.problem(point)});
    if (std::ssize(group) >= session.farm.own_threads() || point + 1 == runs.size())
      finish_side_by_side(session, std::exchange(group, {}), outcomes);
  }
  return outcomes;
}

}  // namespace bmrfmi
