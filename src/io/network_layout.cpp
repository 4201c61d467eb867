#include "bmrfmi/io/network_layout.hpp"

#include <algorithm>
#include <cmath>

#include "bmrfmi/io/identifiers.hpp"

namespace bmrfmi {
namespace {

using Format = NetworkLayout::Format;
using ColumnPair = std::array<std::size_t, 2>;

/// A MITAB cell lists fields of the form database:value(description).
std::string_view mitab_value(std::string_view cell, std::string_view database,
                             std::string_view description = "") {
  for (std::string_view field : pieces(cell, "|")) {
    if (!field.starts_with(database) || !field.ends_with(description)) continue;
    field.remove_suffix(description.size());
    field.remove_prefix(field.find(':') + 1);
    if (field.starts_with('"')) return field.substr(1, field.find('"', 1) - 1);
    return description.empty() ? field.substr(0, field.find('(')) : field;
  }
  return {};
}

std::string_view mitab_gene(const TableReader& row, std::size_t end) {
  std::string_view name = mitab_value(row.text(4 + end), "", "(gene name)");
  if (name.empty()) name = mitab_value(row.text(2 + end), "", "(gene name)");
  // BioGRID's export has the symbol among the alternative ids.
  if (name.empty()) name = mitab_value(row.text(2 + end), "entrez gene/locuslink:");
  return name.empty() ? mitab_value(row.text(end), "") : name;
}

/// Columns such as gene1 and gene2, "Interactor A" and "Interactor B", or from and to.
std::optional<ColumnPair> find_gene_columns(const Names& row) {
  const TableHeading heading{"", row, {}};
  const auto find_pair = [&](const std::string& first,
                             const std::string& second) -> std::optional<ColumnPair> {
    const auto a = heading.find(Words{first});
    const auto b = heading.find(Words{second});
    return a && b ? std::optional(ColumnPair{*a, *b}) : std::nullopt;
  };
  for (const std::string stem : {"officialsymbolinteractor", "preferredname", "genesymbol", "symbol", "gene",
                                 "protein", "node", "interactor", "name", "id"}) {
    if (const auto pair = find_pair(stem + "1", stem + "2")) return pair;
    if (const auto pair = find_pair(stem + "a", stem + "b")) return pair;
  }
  if (const auto pair = find_pair("sourcegenesymbol", "targetgenesymbol")) return pair;
  if (const auto pair = find_pair("source", "target")) return pair;
  if (const auto pair = find_pair("bait", "prey")) return pair;
  return find_pair("from", "to");
}

std::string_view cell_of(const Names& row, std::size_t column) {
  return column < row.size() ? std::string_view(row[column]) : "";
}

bool is_sif_relation(std::string_view word) {
  return word.starts_with("controls-") ||
         (!word.empty() && word[0] >= 'a' &&
          is_one_of(word, {"pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp", "ppi", "interacts",
                           "interactswith", "incomplexwith"}));
}

bool is_hprd_row(const Names& row) {
  const std::string_view evidence = cell_of(row, 6);
  return is_digits(cell_of(row, 1)) && (contains(evidence, "in vi") || contains(evidence, "2-hybrid"));
}

bool is_mitab_row(const Names& row) {
  return row.size() >= 15 && contains(row[0], ":") && contains(row[9] + row[6], ":");
}

/// R and pandas write row numbers under an empty or absent first name.
bool has_row_numbers(const std::vector<Names>& rows) {
  return rows.size() > 1 && rows[1].size() > 2 && is_digits(rows[1][0]) &&
         (rows[0][0].empty() || (rows[0].size() + 1 == rows[1].size() && !is_digits(rows[0][0])));
}

/// A header of unknown words that this misses becomes an edge between two unmeasured genes, which is dropped.
bool starts_with_header(const std::vector<Names>& rows) {
  const Names& first = rows[0];
  if (const auto columns = find_gene_columns(first)) {
    // In a made-up network, gene1 and gene2 may be genes.
    const auto repeats_name = [&](const Names& row) {
      return row != first && std::any_of(columns->begin(), columns->end(), [&](std::size_t column) {
               return std::count(row.begin(), row.end(), first[column]) > 0;
             });
    };
    return std::none_of(rows.begin() + 1, rows.end(), repeats_name);
  }
  const std::string_view third = cell_of(first, 2);
  return first[0].starts_with('#') || has_row_numbers(rows) ||
         (!is_missing(third) && !looks_like_number(third) && looks_like_number(cell_of(rows.back(), 2)));
}

NetworkLayout edge_list_layout(TableReader& table) {
  NetworkLayout layout;
  const TableHeading& heading = table.heading();
  if (starts_with_header(table.preview())) {
    table.read_header();
    const std::size_t first = heading.columns[0].empty() ? 1 : 0;
    layout.gene_columns = find_gene_columns(heading.columns).value_or(ColumnPair{first, first + 1});
    layout.score_column = heading.find({"combinedscore", "score", "weight", "confidence"});
  }
  if (table.preview().empty()) return layout;
  const Names& row = table.preview()[0];
  const std::size_t last = std::max(layout.gene_columns[0], layout.gene_columns[1]);
  if (!layout.score_column && looks_like_number(cell_of(row, last + 1)) &&
      !looks_like_number(cell_of(row, last + 2)))
    layout.score_column = last + 1;

  const auto organism_a = heading.find({"organismidinteractora", "organisminteractora"});
  const auto organism_b = heading.find({"organismidinteractorb", "organisminteractorb"});
  if (organism_a && organism_b) {
    layout.format = Format::biogrid;
    layout.species_columns = {*organism_a, *organism_b};
    layout.kind_column = heading.find(Words{"experimentalsystemtype"});
  } else if (id_kind({std::string(cell_of(row, last))}).starts_with("STRING")) {
    layout.format = Format::string;
    layout.species_columns = layout.gene_columns;
  }
  return layout;
}

}  // namespace

std::string_view NetworkLayout::format_name() const {
  constexpr std::array<std::string_view, 6> names{
      "an edge list", "SIF", "HPRD's interactions", "STRING links", "a BioGRID table", "PSI-MITAB"};
  return names[static_cast<std::size_t>(format)];
}

std::string_view NetworkLayout::gene(const TableReader& row, std::size_t end) const {
  return format == Format::mitab ? mitab_gene(row, end) : row.text(gene_columns[end]);
}

std::string_view NetworkLayout::species(const TableReader& row, std::size_t end) const {
  if (!species_columns) return {};
  const std::string_view cell = row.text((*species_columns)[end]);
  return format == Format::mitab ? mitab_value(cell, "taxid:")
                                 : std::string_view(cell.begin(), std::find(cell.begin(), cell.end(), '.'));
}

double NetworkLayout::score(const TableReader& row) const {
  if (!score_column) return NAN;
  if (format != Format::mitab) return row.number(*score_column);
  const std::string_view cell = row.text(*score_column);
  const std::string_view intact = mitab_value(cell, "intact-miscore:");
  return NumberFormat().parse(intact.empty() ? mitab_value(cell, "score:") : intact);
}

bool NetworkLayout::is_protein_interaction(const TableReader& row) const {
  if (format == Format::mitab && contains(row.text(11), "genetic interaction")) return false;
  return !kind_column || !is_one_of(row.text(*kind_column), {"genetic", "true"});
}

bool has_sif_name(const std::filesystem::path& file) {
  const std::string name = folded(file.filename().string());
  return name.ends_with(".sif") || name.ends_with(".sif.gz");
}

NetworkLayout find_network_layout(TableReader& table) {
  const std::vector<Names>& rows = table.preview();
  const auto is_mostly = [&](bool (*test)(const Names&)) {
    return 2 * std::count_if(rows.begin(), rows.end(), test) >= std::ssize(rows);
  };
  if (is_mostly(is_mitab_row)) {
    if (!contains(rows[0][0], ":")) table.read_header();
    return {Format::mitab, {0, 1}, 14, ColumnPair{9, 10}, 35};
  }
  if (is_mostly(is_hprd_row)) return {Format::hprd, {0, 3}, {}, {}, {}};
  const bool has_third_column =
      std::any_of(rows.begin(), rows.end(), [](const Names& row) { return !cell_of(row, 2).empty(); });
  if (has_third_column && (has_sif_name(table.heading().file) ||
                           is_mostly([](const Names& row) { return is_sif_relation(cell_of(row, 1)); })))
    return {Format::sif, {0, 2}, {}, {}, {}};
  return edge_list_layout(table);
}

}  // namespace bmrfmi
