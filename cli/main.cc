#include <iostream>
#include <map>

#include "cli/commands.h"

namespace apex {
namespace {

ProgramBody DeclareSettings(CLI::App& command) {
  const auto options = std::make_shared<SettingsOptions>();
  options->AddTo(command);
  return [options]() -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(const Settings settings, options->Load());
    std::cout << CommentedToml(settings);
    return absl::OkStatus();
  };
}

ProgramBody Declare(CLI::App& app) {
  std::map<const CLI::App*, ProgramBody> bodies;
  const auto add = [&](const char* name, const char* help, ProgramBody (*declare)(CLI::App&)) {
    CLI::App* command = app.add_subcommand(name, help);
    bodies[command] = declare(*command);
  };
  add("train", "Train agents, test them out of sample, and write a run folder", DeclareTrain);
  add("search", "Try settings on validation data, and test only the winner", DeclareSearch);
  add("backtest", "Score your own positions, a model, votes or a fixed policy without training",
      DeclareBacktest);
  add("compare", "Show the runs in a folder side by side", DeclareCompare);
  add("signal", "Say what a model would do after a file's last bar", DeclareSignal);
  add("paper", "Carry a run on through the bars that came after its test", DeclarePaper);
  add("inspect", "Show how a price file is read", DeclareInspect);
  add("export", "Write a model as ONNX", DeclareExport);
  add("synth", "Make a market whose best policy is known", DeclareSynth);
  add("certs", "Make the files for mutual TLS between roles", DeclareCerts);
  add("settings", "Print every setting, commented, as TOML", DeclareSettings);
  app.require_subcommand(1);
  return [&app, bodies] { return bodies.at(app.get_subcommands().front())(); };
}

}  // namespace
}  // namespace apex

int main(int argc, char** argv) {
  return apex::RunProgram(argc, argv,
                          "Apex Trader: does a trading agent have a real edge on your prices?",
                          apex::Declare);
}
