// `apex signal` says what a model would do after a file's last bar.
#include "experiment/signal.h"

#include <iostream>

#include "cli/commands.h"
#include "evaluation/report/signal_text.h"
#include "experiment/model_use.h"
#include "model/q_function.h"

namespace apex {
namespace {

struct Arguments {
  Paths prices;
  std::filesystem::path model;
  std::optional<int> position;
  std::optional<double> entry_price;
  bool closed_early = false;
  bool json = false;
  SettingsOptions settings;
};

absl::Status PrintSignal(const Arguments& arguments) {
  PrepareComputeThread();
  std::optional<Holding> holding;
  if (arguments.position) holding = Holding{*arguments.position, arguments.entry_price};
  if (arguments.entry_price && (arguments.position != 1 || !std::isnormal(*arguments.entry_price) ||
                                *arguments.entry_price < 0)) {
    return BadInput("--entry-price takes a positive price, and goes with --position 1");
  }
  ABSL_ASSIGN_OR_RETURN(const Model model, ReadModel(arguments.model));
  ABSL_ASSIGN_OR_RETURN(const Settings settings, arguments.settings.Load(model.settings));
  ABSL_ASSIGN_OR_RETURN(const Universe universe,
                        UniverseForModel(arguments.prices, settings, model));
  ABSL_ASSIGN_OR_RETURN(const Json signals,
                        Signals(universe, model, {holding, arguments.closed_early}));
  std::cout << (arguments.json
                    ? JsonText(universe.several() ? Json{{"signals", signals}} : signals[0])
                    : SignalsText(signals));
  return absl::OkStatus();
}

}  // namespace

ProgramBody DeclareSignal(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("prices", arguments->prices, "Price files")->required()->type_name("FILE");
  command.add_option("--model", arguments->model, "A run's model file")
      ->required()
      ->type_name("FILE");
  command.add_option("--position", arguments->position, "Swing: what you really hold, 0 or 1")
      ->check(CLI::Range(0, 1));
  command.add_option("--entry-price", arguments->entry_price,
                     "Swing: the price that you bought at");
  command.add_flag("--closed-early", arguments->closed_early,
                   "Intraday: the last day is whole, although it is shorter than usual");
  command.add_flag("--json", arguments->json, "Print JSON");
  arguments->settings.AddTo(command);
  return [arguments] { return PrintSignal(*arguments); };
}

}  // namespace apex
