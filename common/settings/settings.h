// A run's settings. They are declared in settings.inc.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/settings/choices.h"
#include "common/status.h"

namespace apex {

using Ints = std::vector<int>;
using Doubles = std::vector<double>;
using Strings = std::vector<std::string>;

struct Settings {
#define APEX_SETTING(section, key, Type, initial, range, help) \
  Type section##_##key = initial;  // NOLINT(bugprone-macro-parentheses)
#include "common/settings/settings.inc"
#undef APEX_SETTING

  bool operator==(const Settings&) const = default;
};

// The defaults of train.method = "plain". Files that name no method were written with these.
Settings PlainDefaults();

// Which setting, if any, rules out the recipes method.
std::optional<std::string_view> WhyOnlyPlain(const Settings& settings);

inline bool UsesRecipes(const Settings& settings) {
  return settings.train_method ? settings.train_method == Method::kRecipes
                               : !WhyOnlyPlain(settings);
}

// Until a plan has resolved an auto train.updates, this gives the fewest that it can be.
inline int Updates(const Settings& settings) { return settings.train_updates.value_or(4000); }

// The same for an auto train.group_size, which is then the most that a CPU is given.
inline int GroupSize(const Settings& settings) { return settings.train_group_size.value_or(6); }

// The numeric columns that are read beside the prices, each with the setting that names it.
struct ExtraColumn {
  std::string name;
  std::string_view setting;
};
std::vector<ExtraColumn> ExtraColumns(const Settings& settings);

// Applies the user's choices to the settings that a command starts from.
using SettingsLoader = std::function<absl::StatusOr<Settings>(const Settings& base)>;

inline bool Accepts(const Settings& settings, Damage damage) {
  return std::ranges::count(settings.data_accept, damage) > 0;
}

// Overrides those settings that the TOML text names. `origin` names the text in errors.
absl::Status ApplyToml(std::string_view toml, std::string_view origin, Settings& settings);

// Overrides one setting from "section.key=value", where strings need no quotes.
absl::Status ApplyAssignment(std::string_view assignment, Settings& settings);

// Refuses combinations that contradict each other or that would have no effect.
absl::Status CheckSettings(const Settings& settings);

// Every setting with its help, as TOML that ApplyToml reads back exactly.
std::string CommentedToml(const Settings& settings);

// The same without comments, and only the sections or keys named; all of them if none is.
std::string PlainToml(const Settings& settings, std::span<const std::string_view> only = {});

}  // namespace apex
