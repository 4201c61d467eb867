#include "look_alikes.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "bmrfmi/core/error.hpp"
#include "bmrfmi/differential/differential_test.hpp"
#include "files.hpp"

namespace bmrfmi::test {

std::filesystem::path look_alike(const std::string& name) {
  return source_path("tests/io/formats/" + name);
}

StudyFiles::StudyFiles() {
  cohort.expression.files = {look_alike("matrix.tsv")};
  cohort.samples.file = look_alike("samples.tsv");
  cohort.samples.case_labels = {"pos"};
  cohort.samples.control_labels = {"neg"};
  network.file = look_alike("network.tsv");
}

bool loads_with(std::string_view part, std::string_view content) {
  static const TempFolder folder;
  // Overwriting a file makes ext4 flush it to disk.
  std::filesystem::remove(folder / "input");
  const auto file = folder.write("input", content);
  StudyFiles files;
  if (part == "matrix") files.cohort.expression.files = {file};
  if (part == "samples") files.cohort.samples.file = file;
  if (part == "samples" && content.find("age") != std::string_view::npos)
    files.cohort.samples.covariates = {"age"};
  if (part == "network") files.network.file = file;
  if (part == "network" && content.size() % 2 == 0) files.network.min_score = 0.5;
  if (part == "map") files.cohort.expression = {{look_alike("probes.tsv")}, ValueScale::automatic, file};
  try {
    const Study study = files.load();
    if (part == "sets") load_gene_sets({{file, {}}}, study.genes(), files.notes);
    if (part == "list") load_gene_list({{}, file}, study.genes(), files.notes);
    const std::vector<double> z =
        DifferentialTest(study.cohort.expression, study.cohort.design, TestKind::welch).observed().z;
    if (!std::all_of(z.begin(), z.end(), [](double value) { return std::isfinite(value); }))
      throw std::logic_error("a z-score is not finite");
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace bmrfmi::test

/// libFuzzer's entry, for scripts/fuzz.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const char* part = std::getenv("BMRFMI_FUZZ_PART");
  bmrfmi::test::loads_with(part ? part : "matrix", {data, size});
  return 0;
}
