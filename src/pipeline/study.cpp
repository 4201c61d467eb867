#include "bmrfmi/pipeline/study.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

#include "bmrfmi/core/error.hpp"

namespace bmrfmi {
namespace {

using Cells = std::vector<std::string>;

template <class Visit>
void for_each_row(const std::filesystem::path& file, Visit visit) {
  gzFile stream = gzopen(file.c_str(), "rb");
  if (!stream) throw InputError("cannot open " + file.string());
  std::string line(1 << 22, 0);
  while (gzgets(stream, line.data(), static_cast<int>(line.size()))) {
    Cells cells(1);
    for (const char* c = line.data(); *c && *c != '\n'; ++c) {
      if (*c == '\t')
        cells.emplace_back();
      else
        cells.back() += *c;
    }
    visit(cells);
  }
  gzclose(stream);
}

double number(const std::string& text) {
  double value = NAN;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

bool has(const Cells& list, const std::string& item) {
  return std::count(list.begin(), list.end(), item) > 0;
}

Cohort load(const CohortSource& source) {
  const SamplesSource& rule = source.samples;
  std::map<std::string, std::map<std::string, std::string>> sheet;
  Cells header;
  if (!rule.file.empty())
    for_each_row(rule.file, [&](const Cells& cells) {
      if (header.empty())
        header = cells;
      else
        for (std::size_t i = 0; i < cells.size(); ++i) sheet[cells[0]][header.at(i)] = cells[i];
    });
  Cohort cohort;
  std::map<std::string, std::size_t> columns;
  std::map<std::string, std::vector<double>> rows;
  for_each_row(source.expression.files.at(0), [&](const Cells& cells) {
    if (!columns.empty()) {
      auto& row = rows[cells[0]];
      row.clear();
      for (const auto& [name, column] : columns) row.push_back(number(cells.at(column)));
      return;
    }
    for (std::size_t i = 1; i < cells.size(); ++i) {
      auto& row = sheet[cells[i]];
      bool keep = rule.case_labels.empty() || has(rule.case_labels, row[rule.group]) ||
                  has(rule.control_labels, row[rule.group]);
      for (const auto& [column, labels] : rule.where) keep = keep && has(labels, row[column]);
      if (keep) columns[cells[i]] = i;
    }
    if (columns.empty()) throw InputError("no sample is in either group");
  });
  for (const auto& [name, column] : columns) {
    cohort.expression.samples.push_back(name);
    if (!rule.case_labels.empty())
      cohort.design.is_case.push_back(has(rule.case_labels, sheet[name][rule.group]));
    if (rule.time.empty()) continue;
    cohort.time.push_back(number(sheet[name][rule.time]));
    cohort.event.push_back(number(sheet[name][rule.event]));
  }
  for (const auto& [gene, row] : rows) {
    if (std::any_of(row.begin(), row.end(), [](double x) { return std::isnan(x); })) continue;
    if (std::equal(row.begin() + 1, row.end(), row.begin())) continue;
    cohort.expression.genes.push_back(gene);
    cohort.expression.values.insert(cohort.expression.values.end(), row.begin(), row.end());
  }
  return cohort;
}

GeneSet find_all(const Cells& names, const Cells& genes) {
  GeneSet found;
  for (const auto& name : names) {
    if (const auto gene = find_gene(genes, name)) found.push_back(*gene);
  }
  return found;
}

}  // namespace

Expression load_expression(const CohortSource& source, Notes&) {
  return load(source).expression;
}

Cohort load_cohort(const CohortSource& source, Notes&) {
  return load(source);
}

Study load_study(const CohortSource& cohort, const NetworkSource& network, Notes& notes) {
  Study study{load(cohort), {}};
  Cells ends;
  for_each_row(network.file, [&](const Cells& cells) {
    ends.insert(ends.end(), {cells.at(0), cells.at(1)});
  });
  const std::set<std::string> distinct(ends.begin(), ends.end());
  const Cells names(distinct.begin(), distinct.end());
  const GeneSet ids = find_all(ends, names);
  std::vector<Edge> edges;
  for (std::size_t i = 0; i < ids.size(); i += 2) edges.push_back({ids[i], ids[i + 1]});
  const Graph whole(names.size(), edges);
  GeneSet kept = network.around.empty() ? find_all(names, names)
                                        : genes_within(whole, find_all(network.around, names), network.jumps);
  std::erase_if(kept, [&](GeneId gene) { return !find_gene(study.genes(), names[gene]); });
  const Graph measured = induced_graph(whole, kept);
  GeneSet linked;
  Expression expression{{}, study.cohort.expression.samples, {}};
  for (GeneId gene = 0; gene < kept.size(); ++gene) {
    if (measured.degree(gene) == 0) continue;
    linked.push_back(kept[gene]);
    expression.genes.push_back(names[kept[gene]]);
    const auto row = study.cohort.expression.row(*find_gene(study.genes(), names[kept[gene]]));
    expression.values.insert(expression.values.end(), row.begin(), row.end());
  }
  if (linked.empty()) throw InputError("no edge of the network joins two measured genes");
  study.cohort.expression = std::move(expression);
  study.network = induced_graph(whole, linked);
  notes.push_back({Note::Level::info, fmt::format("{} genes and {} edges are analysed.", linked.size(),
                                                  study.network.edges().size())});
  return study;
}

GeneSet load_gene_list(const GeneListSource& source, const Cells& genes, Notes&) {
  Cells names = source.names;
  if (!source.file.empty()) for_each_row(source.file, [&](const Cells& cells) { names.push_back(cells[0]); });
  return find_all(names, genes);
}

std::vector<NamedGeneSet> load_gene_sets(const std::vector<GeneSetSource>& sources, const Cells& genes,
                                         Notes&) {
  std::vector<NamedGeneSet> sets;
  for (const GeneSetSource& source : sources) {
    for_each_row(source.file, [&](const Cells& cells) {
      if (cells.size() < 3) return;
      const GeneSet found = find_all({cells.begin() + 2, cells.end()}, genes);
      const std::set<GeneId> members(found.begin(), found.end());
      sets.push_back({cells[0], {members.begin(), members.end()}});
    });
  }
  return sets;
}

}  // namespace bmrfmi
