#include "experiment/model_use.h"

#include <algorithm>

#include "common/settings/difference.h"

namespace apex {
namespace {

constexpr auto kBuiltIn =
    Names("market.style", "market.positions", "features", "network", "train.method",
          "train.updates", "train.epochs", "ensemble.seeds", "ensemble.snapshots", "ensemble.full");

// An `auto` stands for the value that the model resolved it to. The run's own settings.toml then
// gives the model's own fill and voting rule.
absl::StatusOr<Settings> SettingsForModel(const Settings& stored, Settings given) {
  // A search's own settings stand for those of its winner.
  if (!given.search_over.empty()) {
    ABSL_RETURN_IF_ERROR(ApplyToml(PlainToml(stored, kBuiltIn), "the model", given));
  }
  const Strings stored_lines = absl::StrSplit(PlainToml(stored), '\n');
  for (const std::string_view line : Strings(absl::StrSplit(PlainToml(given), '\n'))) {
    if (!line.ends_with(" = \"auto\"")) continue;
    const std::string_view key = line.substr(0, line.find('='));
    const auto has_key = [&](const std::string& other) { return other.starts_with(key); };
    ABSL_RETURN_IF_ERROR(
        ApplyToml(*std::ranges::find_if(stored_lines, has_key), "the model", given));
  }
  const auto difference = FirstDifference(stored, given, kBuiltIn);
  if (!difference) return given;
  return BadInput("the model was trained with ", difference->first,
                  ", and that cannot be changed afterwards");
}

}  // namespace

absl::StatusOr<Universe> UniverseForModel(const Paths& prices, const Settings& given,
                                          const Model& model) {
  ABSL_ASSIGN_OR_RETURN(const Settings settings, SettingsForModel(model.settings, given));
  ABSL_ASSIGN_OR_RETURN(std::vector<Bars> series, ReadSymbols(prices, settings));
  return UniverseForModel(std::move(series), prices, settings, model);
}

absl::StatusOr<Universe> UniverseForModel(std::vector<Bars> series, const Paths& prices,
                                          const Settings& given, const Model& model) {
  ABSL_ASSIGN_OR_RETURN(const Settings settings, SettingsForModel(model.settings, given));
  // A file from the model's basket keeps its symbol when it is given alone.
  const auto at_next_close = [&](const std::string& symbol) {
    return std::ranges::count(model.next_close_symbols, symbol) > 0;
  };
  if (const std::string own = NameOfFile(prices.front());
      series.front().symbol.empty() && (model.holdings.contains(own) || at_next_close(own))) {
    series.front().symbol = own;
  }
  const Bars& longest = *std::ranges::max_element(series, {}, &Bars::size);
  const std::string name = series.size() == 1 ? prices.front().string() : longest.symbol;
  constexpr int kRecentBars = 500;
  const Time interval =
      TypicalInterval(longest, {std::max(0, longest.size() - kRecentBars), longest.size()});
  if (longest.size() > 5 && !SameFrequency(interval, model.bar_interval)) {
    return BadInput(name, " has bars ", FormatInterval(interval), " apart, but the model ",
                    "was trained on bars ", FormatInterval(model.bar_interval), " apart");
  }
  ABSL_ASSIGN_OR_RETURN(Universe universe,
                        Universe::Make(std::move(series), settings,
                                       {.next_close_symbols = model.next_close_symbols}));
  const Market& market = *std::ranges::max_element(
      universe.markets, {}, [](const Market& each) { return each.bars.size(); });
  if (ColumnsOf(market.features) != model.columns)
    return BadInput("the model's settings do not give the features that it lists");
  if (market.features.first_row >= market.bars.size()) {
    return BadInput(name, " has too short a history: ", market.bars.size(),
                    settings.market_style == Style::kSwing ? " bars" : " days",
                    ", where the model's features need at least ", market.features.first_row + 1);
  }
  return universe;
}

Time StampUnit(const Model& model) { return IsDailyOrLonger(model.bar_interval) ? kDay : 1; }

int LastSeenRow(const Bars& bars, const Model& model) {
  const Time unit = StampUnit(model);
  return bars.RowAt(FloorTo(model.seen_until, unit) + unit) - 1;
}

}  // namespace apex
