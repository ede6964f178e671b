// How each type of setting is read from TOML, written back, and described to the user.
#pragma once

#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <optional>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/settings/choices.h"

namespace apex {

// The inclusive bounds of a number, or of each number in a list.
struct Range {
  constexpr Range(double low, double high) : low(low), high(high) {}
  double low;
  double high;
};
inline constexpr Range kAny(0, 0);

template <typename T>
struct SettingValue;

template <>
struct SettingValue<bool> {
  static std::optional<bool> Read(const toml::node& node, Range) {
    return node.value_exact<bool>();
  }
  static std::string Write(bool value) { return value ? "true" : "false"; }
  static std::string Expected(Range) { return "true or false"; }
};

template <>
struct SettingValue<std::string> {
  static std::optional<std::string> Read(const toml::node& node, Range) {
    return node.value_exact<std::string>();
  }
  static std::string Write(const std::string& value) {
    std::ostringstream text;
    text << toml::toml_formatter(toml::value(value), toml::format_flags::allow_unicode_strings);
    return text.str();
  }
  static std::string Expected(Range) { return "text"; }
};

template <typename T>
  requires std::is_arithmetic_v<T>
struct SettingValue<T> {
  static std::optional<T> Read(const toml::node& node, Range range) {
    if (!node.is_number()) return std::nullopt;
    const double number = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                            : node.as_floating_point()->get();
    if (std::isnan(number) || number < range.low || number > range.high) return std::nullopt;
    return node.value<T>();  // Nothing where an integer would lose a fraction.
  }
  static std::string Write(T value) {
    const bool whole = std::abs(value) < 1e15 && value == static_cast<T>(std::llround(value));
    return whole ? absl::StrCat(std::llround(value)) : std::format("{}", value);
  }
  static std::string Expected(Range range) {
    return absl::StrCat(std::is_integral_v<T> ? "a whole number" : "a number", " from ", range.low,
                        " to ", range.high);
  }
};

template <typename T>
  requires std::is_enum_v<T>
struct SettingValue<T> {
  static std::optional<T> Read(const toml::node& node, Range) {
    constexpr auto kNames = NamesOf(T{});
    const auto found = std::ranges::find(kNames, node.value_or(std::string_view()));
    if (found == kNames.end()) return std::nullopt;
    return static_cast<T>(found - kNames.begin());
  }
  static std::string Write(T value) { return absl::StrCat("\"", NameOf(value), "\""); }
  static std::string Expected(Range) { return "one of " + absl::StrJoin(NamesOf(T{}), ", "); }
};

template <typename T>
struct SettingValue<std::optional<T>> {
  static std::optional<std::optional<T>> Read(const toml::node& node, Range range) {
    if (node.value_or(std::string_view()) == "auto") return std::make_optional(std::optional<T>());
    const std::optional<T> value = SettingValue<T>::Read(node, range);
    return value ? std::make_optional(value) : std::nullopt;
  }
  static std::string Write(const std::optional<T>& value) {
    return value ? SettingValue<T>::Write(*value) : "\"auto\"";
  }
  static std::string Expected(Range range) {
    return SettingValue<T>::Expected(range) + ", or auto";
  }
};

template <typename T>
struct SettingValue<std::vector<T>> {
  static std::optional<std::vector<T>> Read(const toml::node& node, Range range) {
    if (!node.is_array()) return std::nullopt;
    std::vector<T> values;
    for (const toml::node& element : *node.as_array()) {
      std::optional<T> value = SettingValue<T>::Read(element, range);
      if (!value) return std::nullopt;
      values.push_back(*std::move(value));
    }
    return values;
  }
  static std::string Write(const std::vector<T>& values) {
    const auto write = [](std::string* out, const T& value) {
      *out += SettingValue<T>::Write(value);
    };
    return absl::StrCat("[", absl::StrJoin(values, ", ", write), "]");
  }
  static std::string Expected(Range range) {
    return "a list, each " + SettingValue<T>::Expected(range);
  }
};

}  // namespace apex
