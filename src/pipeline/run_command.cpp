#include "bmrfmi/pipeline/commands.hpp"
#include "bmrfmi/pipeline/run_studies.hpp"

namespace bmrfmi {

void run_command(Session& session) {
  const ConfigSource source = session.config_source();
  const Config config = resolve_study_config(source);
  if (!source.grid().empty())
    session.log.warn("'run' ignores the config's sweep section; 'bmrfmi sweep' runs the grid.");
  RunPreparer preparer(session.log);
  const RunOutcome outcome = run_studies(session, {preparer.prepare(config)}).front();
  if (!config.bootstrap.replicates)
    session.log.info("The confidences converged after " + count_of(outcome.replicates, "replicate") + ".");
  for (const std::string& sentence : outcome.summary) session.log.info(sentence);
  session.log.info("The results are in " + config.output.string());
}

}  // namespace bmrfmi
