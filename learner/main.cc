#include "common/program.h"
#include "common/rpc.h"
#include "learner/lead.h"

namespace apex {
namespace {

struct Arguments {
  LeadOptions lead{{}, {}, kDefaultLearnerAddress, kDefaultReplayAddress};
  SettingsOptions settings;
};

ProgramBody Declare(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  LeadOptions& lead = arguments->lead;
  app.add_option("prices", lead.prices, "The price file");
  app.add_option("--out", lead.out, "The run folder to make");
  app.add_option("--listen", lead.listen, "For actors: unix:PATH, or a port on loopback")
      ->capture_default_str();
  app.add_option("--replay", lead.replay, "The replay server's address")->capture_default_str();
  arguments->settings.AddTrainingFlags(app);
  arguments->settings.AddTo(app);
  return [arguments]() -> absl::Status {
    const LeadOptions& options = arguments->lead;
    ABSL_RETURN_IF_ERROR(CheckListenAddress(options.listen));
    if (options.prices.empty() || options.out.empty())
      return BadInput("a price file and --out are required");
    ABSL_ASSIGN_OR_RETURN(const Settings settings, arguments->settings.Load());
    return RunLead(options, settings);
  };
}

}  // namespace
}  // namespace apex

int main(int argc, char** argv) {
  return apex::RunProgram(argc, argv,
                          "Apex Trader's learner: it trains, tests and writes the run folder.",
                          apex::Declare);
}
