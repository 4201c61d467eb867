#include "bmrfmi/pipeline/pmn_stages.hpp"

#include "bmrfmi/pmn/betweenness.hpp"

namespace bmrfmi {
namespace {

struct SampleJob {
  static constexpr const char* name = "pmn_sample";
  struct Context {
    Profiles profiles;
    std::uint64_t random_seed = 0;
    BMRFMI_FIELDS(profiles, random_seed)
  };

  explicit SampleJob(Context given) : context(std::move(given)) {}
  Bytes operator()(TaskKey key) const {
    return pack(sample_part(context.profiles, context.random_seed, key.index));
  }

  Context context;
};

struct EdgeJob {
  static constexpr const char* name = "pmn_edges";
  struct Context {
    Profiles profiles;
    Thresholds thresholds;
    BMRFMI_FIELDS(profiles, thresholds)
  };

  explicit EdgeJob(Context given) : context(std::move(given)) {}
  Bytes operator()(TaskKey key) const {
    const Tile tile = Tiling(context.profiles.gene_count(), pmn_tile_side)[key.index];
    return pack(find_edges(context.profiles, tile, context.thresholds));
  }

  Context context;
};

struct BetweennessJob {
  static constexpr const char* name = "betweenness";
  using Context = Graph;

  explicit BetweennessJob(const Graph& graph) : betweenness(graph) {}
  Bytes operator()(TaskKey key) const { return pack(betweenness.part(key.index)); }

  Betweenness betweenness;
};

}  // namespace

PairSample sample_pairs(Farm& farm, const Profiles& profiles, std::uint64_t random_seed) {
  PairSample sample;
  const auto fold = [&](std::uint64_t, ByteView result) {
    const auto part = unpack<PairSample>(result);
    sample.observed.append(part.observed);
    sample.shuffled.append(part.shuffled);
    return true;
  };
  farm.run<SampleJob>("sample of pairs", {profiles, random_seed},
                      {{sample_part_count(profiles.gene_count()), fold}});
  return sample;
}

std::vector<MeasuredPair> find_all_edges(Farm& farm, const RunFolder& folder, Profiles profiles,
                                         const Thresholds& thresholds) {
  std::vector<MeasuredPair> edges;
  const auto fold = [&](std::uint64_t, ByteView result) {
    const auto part = unpack<std::vector<MeasuredPair>>(result);
    edges.insert(edges.end(), part.begin(), part.end());
    return true;
  };
  const Series tiles{Tiling(profiles.gene_count(), pmn_tile_side).size(), fold, folder.journal("pairs"),
                     checksum(pack(thresholds, pmn_tile_side), folder.fingerprint())};
  farm.run<EdgeJob>("all pairs", {std::move(profiles), thresholds}, {tiles});
  return edges;
}

std::vector<double> compute_betweenness(Farm& farm, const RunFolder& folder, const Graph& graph) {
  std::vector<double> betweenness(graph.gene_count());
  const auto fold = [&](std::uint64_t, ByteView result) {
    const auto part = unpack<std::vector<double>>(result);
    for (std::size_t gene = 0; gene < part.size(); ++gene) betweenness[gene] += part[gene];
    return true;
  };
  const std::size_t parts = Betweenness::part_count(graph);
  farm.run<BetweennessJob>("betweenness", graph,
                           {{parts, fold, folder.journal("betweenness"),
                             checksum(pack(graph.edges(), parts), folder.fingerprint())}});
  return betweenness;
}

}  // namespace bmrfmi
