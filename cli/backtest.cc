// `apex backtest` scores a model, positions, votes, a finished run or a fixed policy, without
// training.
#include <iostream>

#include "cli/commands.h"
#include "common/storage/run_layout.h"
#include "experiment/backtests.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  Paths prices;
  fs::path out;
  fs::path model;
  fs::path votes;
  fs::path positions;
  fs::path run;
  std::string policy;
  SettingsOptions settings;
};

absl::Status PrintBacktest(const Arguments& arguments) {
  const BacktestRequest request{arguments.prices, arguments.out, arguments.settings.Loader()};
  const auto test = [&] {
    if (!arguments.policy.empty()) return BacktestPolicy(request, arguments.policy);
    if (!arguments.votes.empty()) return BacktestVotes(request, arguments.votes);
    if (!arguments.positions.empty()) return BacktestPositions(request, arguments.positions);
    if (!arguments.run.empty()) return BacktestRun(request, arguments.run);
    return BacktestModel(request, arguments.model);
  };
  ABSL_ASSIGN_OR_RETURN(const std::string text, test());
  std::cout << text << "Report:  " << (arguments.out / kReportFile).string() << '\n';
  return absl::OkStatus();
}

}  // namespace

ProgramBody DeclareBacktest(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("prices", arguments->prices, "Price files")->required()->type_name("FILE");
  command.add_option("--out", arguments->out, "The folder to make")->required()->type_name("DIR");
  arguments->settings.AddFlag(command, "--test", "split.test", "C:D", "Dates to test on");
  arguments->settings.AddTo(command);
  CLI::App& what = *command.add_option_group("What to test")->require_option(1);
  what.add_option("--model", arguments->model, "A run's model file")->type_name("FILE");
  what.add_option("--positions", arguments->positions,
                  "Your own strategy: signed shares of the account, by time")
      ->type_name("FILE");
  what.add_option("--run", arguments->run, "A finished run, to score again at other costs")
      ->type_name("RUN");
  what.add_option("--votes", arguments->votes,
                  "A day a row, a voter a column: 0 out, 1 long, 2 short")
      ->type_name("FILE");
  what.add_option("--policy", arguments->policy, "A fixed rule")
      ->check(CLI::IsMember(Strings(kPolicies.begin(), kPolicies.end())));
  return [arguments] { return PrintBacktest(*arguments); };
}

}  // namespace apex
