#include "experiment/search/search_space.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/random.h"

namespace apex {
namespace {

struct Axis {
  std::string key;
  Strings values;  // As TOML.
};

// Splits at the commas that are outside all brackets and quotes.
Strings Items(std::string_view list) {
  Strings items(1);
  int depth = 0;
  bool quoted = false;
  for (const char c : list) {
    quoted = quoted != (c == '"');
    if (!quoted) depth += (c == '[' || c == '(' ? 1 : 0) - (c == ']' || c == ')' ? 1 : 0);
    if (c == ',' && depth == 0 && !quoted) {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  return items;
}

std::string ValueOf(const Settings& settings, std::string_view key) {
  const std::string line = PlainToml(settings, {&key, 1});
  return std::string(absl::StripAsciiWhitespace(std::string_view(line).substr(line.find('=') + 1)));
}

// Tries are compared on one market and one set of dates, and share the run's processes.
bool MayBeSearched(std::string_view key) {
  constexpr auto kSections = Names("features.", "network.", "train.", "replay.");
  constexpr auto kOthers =
      Names("ensemble.seeds", "ensemble.snapshots", "actor.lanes", "actor.steps");
  constexpr auto kFixed = Names("train.actors", "train.device", "train.refit", "train.group_size",
                                "features.leak_limit");
  const auto starts_it = [&](std::string_view section) { return key.starts_with(section); };
  return (std::ranges::any_of(kSections, starts_it) || std::ranges::count(kOthers, key) > 0) &&
         std::ranges::count(kFixed, key) == 0;
}

absl::StatusOr<Axis> ReadAxis(std::string_view entry) {
  const std::pair<std::string_view, std::string_view> sides =
      absl::StrSplit(entry, absl::MaxSplits('=', 1));
  std::string_view list = absl::StripAsciiWhitespace(sides.second);
  if (absl::ConsumePrefix(&list, "[") != absl::ConsumeSuffix(&list, "]") || list.empty()) {
    return BadInput(
        "--over takes a setting and a list of values, as in features.window=[5,20], not ", entry);
  }
  Axis axis{std::string(absl::StripAsciiWhitespace(sides.first)), {}};
  for (const std::string& item : Items(list)) {
    Settings probe;
    ABSL_RETURN_IF_ERROR(
        Within("--over", ApplyAssignment(absl::StrCat(axis.key, "=", item), probe)));
    const std::string value = ValueOf(probe, axis.key);
    if (std::ranges::count(axis.values, value) == 0) axis.values.push_back(value);
  }
  if (MayBeSearched(axis.key)) return axis;
  return BadInput(
      axis.key,
      " cannot be searched. A search takes settings of features, network, train and replay, ",
      "but none that changes the market, the dates, the processes or a check");
}

// Each is a place on every axis.
std::set<Ints> Combinations(const std::vector<Axis>& axes, const Settings& settings) {
  double count = 1;
  for (const Axis& axis : axes) count *= static_cast<double>(axis.values.size());
  Random random(Purpose::kSearch, {settings.train_seed});
  std::set<Ints> chosen;
  while (static_cast<double>(chosen.size()) < std::min<double>(count, settings.search_tries)) {
    Ints places;
    for (const Axis& axis : axes)
      places.push_back(random.Below(static_cast<int>(axis.values.size())));
    chosen.insert(std::move(places));
  }
  return chosen;
}

// A try that has turned to the other method takes that one's defaults, where the run kept its own.
absl::Status SwitchDefaults(const Settings& base, Settings& settings) {
  const auto defaults_of = [](const Settings& some) -> Strings {
    Settings defaults = UsesRecipes(some) ? Settings() : PlainDefaults();
    defaults.train_method = std::nullopt;
    return absl::StrSplit(PlainToml(defaults), '\n');
  };
  const Strings from = defaults_of(base);
  const Strings to = defaults_of(settings);
  const Strings own = absl::StrSplit(PlainToml(base), '\n');
  for (size_t i = 0; i < own.size(); ++i) {
    if (own[i] == from[i] && from[i] != to[i]) {
      ABSL_RETURN_IF_ERROR(ApplyToml(to[i], "the defaults", settings));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Try>> TriesOf(const Settings& settings) {
  std::vector<Axis> axes;
  for (const std::string& entry : settings.search_over) {
    ABSL_ASSIGN_OR_RETURN(Axis axis, ReadAxis(entry));
    if (std::ranges::count(axes, axis.key, &Axis::key) > 0)
      return BadInput("--over has ", axis.key, " twice");
    axes.push_back(std::move(axis));
  }

  std::vector<Try> tries;
  for (const Ints& places : Combinations(axes, settings)) {
    Try& each = tries.emplace_back(Try{settings, Json::object()});
    std::string toml;
    for (size_t i = 0; i < axes.size(); ++i) {
      absl::StrAppend(&toml, axes[i].key, " = ", axes[i].values[places[i]], "\n");
      each.values[axes[i].key] = Json::parse(axes[i].values[places[i]]);
    }
    ABSL_RETURN_IF_ERROR(ApplyToml(toml, "--over", each.settings));
    if (UsesRecipes(each.settings) != UsesRecipes(settings)) {
      ABSL_RETURN_IF_ERROR(SwitchDefaults(settings, each.settings));
      ABSL_RETURN_IF_ERROR(ApplyToml(toml, "--over", each.settings));
    }
    if (axes.empty()) continue;
    ABSL_RETURN_IF_ERROR(Within("the try " + each.values.dump(), CheckSettings(each.settings)));
  }
  return tries;
}

Settings ReadingFor(const std::vector<Try>& tries) {
  Settings settings = tries.front().settings;
  Strings& columns = settings.features_columns;
  for (const Try& each : tries) {
    for (const std::string& name : each.settings.features_columns) {
      if (std::ranges::count(columns, name) == 0) columns.push_back(name);
    }
  }
  return settings;
}

int FinalistsOf(const std::vector<Try>& tries) {
  constexpr int kWorthAFirstStage = 12;
  const auto count = static_cast<int>(tries.size());
  const Try& first = tries.front();
  const bool all = count < kWorthAFirstStage || first.values.contains("train.updates");
  return std::min(count,
                  first.settings.search_finalists.value_or(all ? count : std::max(3, count / 10)));
}

}  // namespace apex
