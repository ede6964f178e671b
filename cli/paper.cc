// `apex paper` carries a run on as new bars come.
#include "experiment/paper/paper.h"

#include <iostream>

#include "cli/commands.h"
#include "cli/supervisor.h"
#include "common/storage/files.h"
#include "common/storage/run_layout.h"
#include "experiment/paper/journal.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  PaperRequest request;
  SettingsOptions settings;
};

absl::Status Paper(const Arguments& arguments) {
  PaperRequest request = arguments.request;
  request.load_settings = arguments.settings.Loader();
  request.train = [&](const Settings& settings, const fs::path& continuation,
                      const fs::path& out) -> absl::Status {
    Training training;
    training.prices = request.prices;
    training.out = out;
    training.settings = settings;
    training.continuation = continuation;
    ABSL_RETURN_IF_ERROR(MakeFolder(out / kLogsFolder));
    ABSL_ASSIGN_OR_RETURN(const int status, Supervise(training));
    if (status == 0) return absl::OkStatus();
    return status == kExitBadInput ? BadInput("")
                                   : absl::InternalError("");  // The learner has said why.
  };
  ABSL_ASSIGN_OR_RETURN(const std::string text, TradeOnPaper(request));
  std::cout << text << "Report:  " << (request.run / kPaperFolder / kReportFile).string() << '\n';
  return absl::OkStatus();
}

}  // namespace

ProgramBody DeclarePaper(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  PaperRequest& request = arguments->request;
  command
      .add_option("prices", request.prices,
                  "The run's price files, with the bars that have come since")
      ->required()
      ->type_name("FILE");
  command.add_option("--run", request.run, "A finished run of train or search")
      ->required()
      ->type_name("RUN");
  command.add_flag("--closed-early", request.closed_early,
                   "Intraday: the last day is whole, although it is shorter than usual");
  arguments->settings.AddTo(command);
  return [arguments] { return Paper(*arguments); };
}

}  // namespace apex
