// `apex signal` says what a model would do after a file's last bar.
#include "experiment/signal.h"

#include <cmath>
#include <iostream>

#include "absl/strings/str_join.h"
#include "cli/commands.h"
#include "evaluation/report/signal_text.h"
#include "experiment/model_use.h"
#include "experiment/orders.h"
#include "model/q_function.h"

namespace apex {
namespace {

struct Arguments {
  Paths prices;
  std::filesystem::path model;
  std::filesystem::path account;
  std::optional<double> position;
  std::optional<double> entry_price;
  bool rebalance = false;
  bool closed_early = false;
  bool json = false;
  bool csv = false;
  SettingsOptions settings;
};

absl::StatusOr<std::vector<StatedHolding>> StatedPosition(const Arguments& arguments,
                                                          const Universe& universe) {
  if (!arguments.position) return std::vector<StatedHolding>();
  const ActionSpace actions(universe.settings());
  if (!actions.carries_positions())
    return BadInput("--position is for swing models; an intraday model starts each day flat");
  if (universe.several()) {
    return BadInput(
        "--position is about one symbol; give its file alone, pick it with --set data.symbol=NAME, "
        "or use --account");
  }
  if (actions.PositionOf(actions.RungOf(*arguments.position)) != *arguments.position) {
    return BadInput("--position must be 0 or one of the model's positions: ",
                    absl::StrJoin(universe.settings().market_positions, ", "));
  }
  return std::vector<StatedHolding>{{*arguments.position, arguments.entry_price}};
}

absl::Status PrintOrders(const Arguments& arguments, const Universe& universe, const Model& model) {
  ABSL_ASSIGN_OR_RETURN(AccountFile account, ReadAccountFile(arguments.account));
  ABSL_ASSIGN_OR_RETURN(const Json orders,
                        Orders(universe, model,
                               {std::move(account), NameOfFile(arguments.prices.front()),
                                arguments.rebalance, arguments.closed_early}));
  if (arguments.json) {
    std::cout << JsonText(orders);
  } else {
    std::cout << (arguments.csv ? OrdersCsv(orders) : OrdersText(orders));
  }
  return absl::OkStatus();
}

absl::Status PrintSignal(const Arguments& arguments) {
  PrepareComputeThread();
  if (arguments.entry_price &&
      (arguments.position.value_or(0) == 0 || !std::isnormal(*arguments.entry_price) ||
       *arguments.entry_price < 0)) {
    return BadInput(
        "--entry-price takes a positive price, and goes with a --position other than 0");
  }
  ABSL_ASSIGN_OR_RETURN(const Model model, ReadModel(arguments.model));
  ABSL_ASSIGN_OR_RETURN(const Settings settings, arguments.settings.Load(model.settings));
  ABSL_ASSIGN_OR_RETURN(const Universe universe,
                        UniverseForModel(arguments.prices, settings, model));
  if (!arguments.account.empty()) return PrintOrders(arguments, universe, model);

  ABSL_ASSIGN_OR_RETURN(std::vector<StatedHolding> holdings, StatedPosition(arguments, universe));
  ABSL_ASSIGN_OR_RETURN(const Json signals,
                        Signals(universe, model, {std::move(holdings), arguments.closed_early}));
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
  CLI::Option* account = command
                             .add_option("--account", arguments->account,
                                         "Your cash and holdings, for orders in units")
                             ->type_name("FILE");
  command
      .add_flag("--rebalance", arguments->rebalance,
                "Trade unchanged positions back to their sizes too")
      ->needs(account);
  command
      .add_option("--position", arguments->position, "Swing: what you really hold, such as 0 or 1")
      ->excludes(account);
  command.add_option("--entry-price", arguments->entry_price,
                     "Swing: the price that you entered at");
  command.add_flag("--closed-early", arguments->closed_early,
                   "Intraday: the last day is whole, although it is shorter than usual");
  CLI::Option* json = command.add_flag("--json", arguments->json, "Print JSON");
  command.add_flag("--csv", arguments->csv, "Print the orders as CSV")
      ->needs(account)
      ->excludes(json);
  arguments->settings.AddTo(command);
  return [arguments] { return PrintSignal(*arguments); };
}

}  // namespace apex
