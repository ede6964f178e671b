#include <iostream>

#include "common/identity.h"
#include "common/program.h"
#include "common/rpc/role.h"
#include "common/settings/options.h"
#include "common/storage/run_layout.h"
#include "experiment/training/training.h"
#include "learner/service/remote_learner.h"
#include "learner/update/torch_backend.h"
#include "model/cpu_product.h"

namespace apex {
namespace {

struct Arguments {
  LearnerOptions learner;
  TrainingOptions training;
  std::string join;
  SettingsOptions settings;
};

void PrintResults(std::string_view text, const std::filesystem::path& run) {
  std::cout << text << "Report:  " << (run / kReportFile).string() << '\n'
            << "Model:   " << (run / kModelFile).string() << '\n';
  if (std::filesystem::exists(run / kRefitFile)) {
    std::cout << "Refit:   " << (run / kRefitFile).string()
              << " (through the last bar, and untested)\n";
  }
  std::cout.flush();  // The process may linger for a while yet.
}

absl::Status Run(Arguments& arguments) {
  LoadedLibraries() = {{"onednn", OneDnnVersion()}, {"libtorch", TorchVersion()}};
  LearnerOptions& learner = arguments.learner;
  ABSL_RETURN_IF_ERROR(FillInAddress(Server::kLearner, learner.role, learner.role.listen));
  ABSL_RETURN_IF_ERROR(FillInAddress(Server::kReplay, learner.role, learner.replay));
  if (!arguments.join.empty()) {
    ABSL_RETURN_IF_ERROR(CheckAddress("--join", arguments.join));
    return Outcome(learner.role, RunRemoteLearner(learner, arguments.join));
  }
  TrainingOptions training = arguments.training;
  if (training.out.empty() || (training.prices.empty() && !training.resume)) {
    // A fault in the addresses comes first.
    ABSL_RETURN_IF_ERROR(Role::Start("learner", arguments.learner.role).status());
    return BadInput("a price file and --out are required, or --join");
  }
  training.load_settings = arguments.settings.Loader();
  training.on_start = [](std::string_view outline) { std::cerr << outline; };
  training.on_finish = [&](std::string_view text) {
    if (arguments.training.continuation.empty()) PrintResults(text, arguments.training.out);
  };
  return RunTraining(arguments.learner, std::move(training));
}

ProgramBody Declare(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  TrainingOptions& training = arguments->training;
  app.add_option("prices", training.prices, "Price files")->type_name("FILE");
  app.add_option("--out", training.out, "The run folder to make")->type_name("RUN");
  app.add_flag("--resume", training.resume, "Go on with the run in --out, if it has one");
  app.add_option("--continuation", training.continuation)->group("");  // For `apex paper`.
  AddCheckpointOption(app, training.checkpoint_seconds);
  arguments->settings.AddTrainingFlags(app);
  arguments->settings.AddSearchFlags(app);
  arguments->settings.AddTo(app);
  const std::vector<CLI::Option*> for_the_lead = app.get_options();
  CLI::Option& join =
      *app.add_option("--join", arguments->join, "Train for the lead at this address")
           ->type_name("ADDRESS");
  for (CLI::Option* option : for_the_lead) {
    if (option != app.get_help_ptr() && option != app.get_version_ptr()) option->excludes(&join);
  }

  LearnerOptions& learner = arguments->learner;
  app.add_option("--replay", learner.replay, "The replay server's address, for its actors too")
      ->type_name("ADDRESS");
  app.add_option("--linger", learner.linger,
                 "Seconds to go on telling late peers that the run is over")
      ->check(CLI::Range(0.0, 1e6));
  AddRoleOptions(app, learner.role);
  return [arguments] { return Run(*arguments); };
}

}  // namespace
}  // namespace apex

int main(int argc, char** argv) {
  return apex::RunProgram(argc, argv,
                          "Apex Trader's learner: it trains, tests and writes the run folder.",
                          apex::Declare);
}
