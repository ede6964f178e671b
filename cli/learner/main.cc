#include "common/identity.h"
#include "common/program.h"
#include "common/rpc/role.h"
#include "experiment/training/training.h"
#include "learner/service/remote_learner.h"
#include "learner/update/torch_backend.h"
#include "model/cpu_product.h"

namespace apex {
namespace {

struct Arguments {
  LearnerOptions server;
  TrainingOptions lead;
  std::string join;
  SettingsOptions settings;
};

absl::Status Run(Arguments& arguments) {
  LoadedLibraries() = {{"onednn", OneDnnVersion()}, {"libtorch", TorchVersion()}};
  LearnerOptions& server = arguments.server;
  ABSL_RETURN_IF_ERROR(FillInAddress(Server::kLearner, server.role, server.role.listen));
  ABSL_RETURN_IF_ERROR(FillInAddress(Server::kReplay, server.role, server.replay));
  if (!arguments.join.empty()) {
    ABSL_RETURN_IF_ERROR(CheckAddress("--join", arguments.join));
    return Outcome(server.role, RunRemoteLearner(server, arguments.join));
  }
  TrainingOptions lead = arguments.lead;
  if (lead.out.empty() || (lead.prices.empty() && !lead.resume)) {
    // A fault in the addresses comes first.
    ABSL_RETURN_IF_ERROR(Role::Start("learner", arguments.server.role).status());
    return BadInput("a price file and --out are required, or --join");
  }
  lead.load_settings = [&](Settings base) { return arguments.settings.Load(std::move(base)); };
  return RunTraining(arguments.server, std::move(lead));
}

ProgramBody Declare(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  TrainingOptions& lead = arguments->lead;
  app.add_option("prices", lead.prices, "Price files")->type_name("FILE");
  app.add_option("--out", lead.out, "The run folder to make")->type_name("RUN");
  app.add_flag("--resume", lead.resume, "Go on with the run in --out, if it has one");
  AddCheckpointOption(app, lead.checkpoint_seconds);
  arguments->settings.AddTrainingFlags(app);
  arguments->settings.AddTo(app);
  const std::vector<CLI::Option*> for_the_lead = app.get_options();
  CLI::Option& join =
      *app.add_option("--join", arguments->join, "Train for the lead at this address")
           ->type_name("ADDRESS");
  for (CLI::Option* option : for_the_lead) {
    if (option != app.get_help_ptr() && option != app.get_version_ptr()) option->excludes(&join);
  }

  LearnerOptions& server = arguments->server;
  app.add_option("--replay", server.replay, "The replay server's address, for its actors too")
      ->type_name("ADDRESS");
  app.add_option("--linger", server.linger,
                 "Seconds to go on telling late peers that the run is over")
      ->check(CLI::Range(0.0, 1e6));
  AddRoleOptions(app, server.role);
  return [arguments] { return Run(*arguments); };
}

}  // namespace
}  // namespace apex

int main(int argc, char** argv) {
  return apex::RunProgram(argc, argv,
                          "Apex Trader's learner: it trains, tests and writes the run folder.",
                          apex::Declare);
}
