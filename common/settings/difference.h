#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_split.h"
#include "common/settings/settings.h"

namespace apex {

// The first setting, among those that `only` names, in which the two differ: its line of TOML in
// each.
inline std::optional<std::pair<std::string, std::string>> FirstDifference(
    const Settings& a, const Settings& b, std::span<const std::string_view> only = {}) {
  const Strings first = absl::StrSplit(PlainToml(a, only), '\n');
  const Strings second = absl::StrSplit(PlainToml(b, only), '\n');
  const auto [in_first, in_second] = std::ranges::mismatch(first, second);
  if (in_first == first.end() || in_second == second.end()) return std::nullopt;
  return std::pair(*in_first, *in_second);
}

}  // namespace apex
