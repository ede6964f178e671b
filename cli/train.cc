// `apex train` and `apex search` lock a run folder, and start the processes that train into it.
#include <iostream>

#include "cli/commands.h"
#include "cli/supervisor.h"
#include "common/storage/files.h"
#include "common/storage/folder_lock.h"
#include "common/storage/run_layout.h"
#include "experiment/search/search_space.h"
#include "rl/epsilon.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  Training training;
  fs::path resume;
  std::string metrics;
  bool searches = false;
  SettingsOptions settings;
};

absl::StatusOr<Training> Resolve(const Arguments& arguments) {
  Training training = arguments.training;
  Settings base;
  if (!arguments.resume.empty()) {
    training.out = arguments.resume;
    ABSL_ASSIGN_OR_RETURN(base, SettingsToResume(training.out));
  } else if (training.prices.empty() || training.out.empty()) {
    return BadInput("a price file and --out are required, or --resume RUN");
  }
  ABSL_ASSIGN_OR_RETURN(training.settings, arguments.settings.Load(base));
  ABSL_RETURN_IF_ERROR(arguments.resume.empty() ? CheckEveryActorPlays(training.settings)
                                                : absl::OkStatus());
  if (arguments.searches && training.settings.search_over.empty()) {
    return BadInput("a search needs values to try, such as --over 'features.window=[5,20]'");
  }
  ABSL_RETURN_IF_ERROR(TriesOf(training.settings).status());
  if (!arguments.metrics.empty()) {
    ABSL_ASSIGN_OR_RETURN(training.metrics, CheckPort("--metrics", arguments.metrics, false));
    if (training.metrics->port + training.settings.train_actors + 1 > UINT16_MAX) {
      return BadInput("--metrics needs a port for each process, from the one given");
    }
  }
  return training;
}

absl::Status Train(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(const Training training, Resolve(arguments));
  const fs::path& out = training.out;
  const bool fresh = arguments.resume.empty();
  const bool existed = fs::exists(out);
  const bool had_logs = fs::exists(out / kLogsFolder);
  if (fresh) {
    ABSL_RETURN_IF_ERROR(CheckRunFolderIsFree(out));
  }
  // The learner has a lock too, but nobody holds that one while a lost learner is being replaced.
  const absl::StatusOr<FolderLock> lock = FolderLock::Take(out, "supervisor", 0);
  if (absl::IsAlreadyExists(lock.status())) return BadInput(lock.status().message());
  ABSL_RETURN_IF_ERROR(lock.status());

  const absl::StatusOr<int> status = Supervise(training);
  if (status.ok() && *status == 0) return absl::OkStatus();
  const bool refused = status.ok() && *status == kExitBadInput;
  if (fs::exists(out / kSettingsFile)) {
    if (!refused) std::cerr << "To go on: apex train --resume " << out.string() << '\n';
  } else if (refused || absl::IsCancelled(status.status())) {
    // A run that never began leaves nothing behind.
    if (!had_logs) fs::remove_all(out / kLogsFolder);
    if (!existed) fs::remove_all(out / kCheckpointsFolder);
    if (!existed && fs::is_empty(out)) fs::remove(out);
  }
  if (!status.ok()) return status.status();
  return refused ? BadInput("") : absl::InternalError("");
}

ProgramBody Declare(CLI::App& command, bool searches) {
  const auto arguments = std::make_shared<Arguments>();
  arguments->searches = searches;
  Training& training = arguments->training;
  command.add_option("prices", training.prices, "Price files")->type_name("FILE");
  CLI::Option* out =
      command.add_option("--out", training.out, "The run folder to make")->type_name("RUN");
  command.add_option("--resume", arguments->resume, "Go on with an interrupted run")
      ->type_name("RUN")
      ->excludes(out);
  arguments->settings.AddTrainingFlags(command);
  if (searches) arguments->settings.AddSearchFlags(command);
  arguments->settings.AddTo(command);
  AddCheckpointOption(command, training.checkpoint_seconds);
  AddPatienceOption(command, training.patience);
  command
      .add_option("--metrics", arguments->metrics,
                  "Serve the learner's metrics here, and the other processes' on the next ports")
      ->type_name("HOST:PORT");
  return [arguments] { return Train(*arguments); };
}

}  // namespace

ProgramBody DeclareTrain(CLI::App& command) { return Declare(command, false); }
ProgramBody DeclareSearch(CLI::App& command) { return Declare(command, true); }

}  // namespace apex
