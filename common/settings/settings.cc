#include "common/settings/settings.h"

#include <functional>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/settings/spelling.h"
#include "common/settings/values.h"

namespace apex {
namespace {

enum class Shape : uint8_t { kValue, kText, kList, kTextList };

struct Declaration {
  std::string_view section;
  std::string_view key;
  std::string_view help;
  std::string expected;
  Shape shape;
  std::function<bool(const toml::node&, Settings&)> read;
  std::function<std::string(const Settings&)> write;

  std::string Name() const { return absl::StrCat(section, ".", key); }
};

template <typename T>
Declaration Declare(std::string_view section, std::string_view key, T Settings::* member,
                    Range range, std::string_view help) {
  Shape shape = Shape::kValue;
  if (std::is_same_v<T, std::string>) shape = Shape::kText;
  if constexpr (std::ranges::range<T>) {
    if (shape != Shape::kText) {
      shape = std::is_arithmetic_v<typename T::value_type> ? Shape::kList : Shape::kTextList;
    }
  }

  const auto read = [=](const toml::node& node, Settings& settings) {
    std::optional<T> value = SettingValue<T>::Read(node, range);
    if (!value) return false;
    settings.*member = *std::move(value);
    return true;
  };
  const auto write = [=](const Settings& settings) {
    return SettingValue<T>::Write(settings.*member);
  };
  return {section, key, help, SettingValue<T>::Expected(range), shape, read, write};
}

const std::vector<Declaration>& Declarations() {
  static const std::vector<Declaration> kAll = {
#define APEX_SETTING(section, key, Type, initial, range, help) \
  Declare(#section, #key, &Settings::section##_##key, range, help),
#include "common/settings/settings.inc"
#undef APEX_SETTING
  };
  return kAll;
}

absl::StatusOr<const Declaration*> Find(std::string_view name) {
  static const auto kByName = [] {
    std::map<std::string, const Declaration*, std::less<>> by_name;
    for (const Declaration& declared : Declarations()) by_name[declared.Name()] = &declared;
    return by_name;
  }();
  if (const auto found = kByName.find(name); found != kByName.end()) return found->second;

  // The best suggestion is the same key in another section, then a name that starts alike, and last
  // a similar spelling.
  const std::string_view key = name.substr(name.rfind('.') + 1);
  const auto distance = [&](const Declaration& declared) -> size_t {
    const std::string candidate = key == name ? std::string(declared.key) : declared.Name();
    if (declared.key == key) return 1;
    return candidate.starts_with(name) ? 2 : 2 + EditDistance(name, candidate);
  };
  const Declaration& nearest = *std::ranges::min_element(Declarations(), {}, distance);
  return BadInput("there is no setting ", name, "; did you mean ", nearest.Name(),
                  "? `apex settings` lists them all");
}

absl::Status Apply(const Declaration& declared, const toml::node& value, Settings& settings) {
  if (declared.read(value, settings)) return absl::OkStatus();
  std::ostringstream given;
  value.visit([&](const auto& typed) { given << typed; });
  return BadInput(declared.Name(), " must be ", declared.expected, ", not ", given.str());
}

absl::Status ApplyTable(const toml::table& table, const std::string& prefix,
                        std::string_view origin, Settings& settings) {
  for (const auto& [key, value] : table) {
    const std::string name = absl::StrCat(prefix, key.str());
    if (value.is_table()) {
      ABSL_RETURN_IF_ERROR(ApplyTable(*value.as_table(), name + ".", origin, settings));
      continue;
    }
    const std::string where = absl::StrCat(origin, ", line ", key.source().begin.line);
    ABSL_ASSIGN_OR_RETURN(const Declaration* declared, Within(where, Find(name)));
    ABSL_RETURN_IF_ERROR(Within(where, Apply(*declared, value, settings)));
  }
  return absl::OkStatus();
}

// A comma inside brackets, as in MACD(12,26,9), does not end an item.
toml::array BareItems(std::string_view text) {
  toml::array items;
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == ',' && depth <= 0)) {
      items.push_back(absl::StripAsciiWhitespace(text.substr(start, i - start)));
      start = i + 1;
    } else if (absl::StrContains("([])", text[i])) {
      depth += absl::StrContains("([", text[i]) ? 1 : -1;
    }
  }
  return items;
}

// A table whose "v" is `text` as a TOML value of the given shape or, failing that, as a string.
toml::table ReadBareValue(std::string_view text, Shape shape) {
  const bool list = shape == Shape::kList || shape == Shape::kTextList;
  if (list && absl::ConsumePrefix(&text, "[")) absl::ConsumeSuffix(&text, "]");
  toml::parse_result parsed =
      toml::parse(list ? absl::StrCat("v = [", text, "]") : absl::StrCat("v = ", text));
  const auto is_text = [](const toml::node& node) { return node.is_string(); };
  if (parsed && (shape != Shape::kText || parsed["v"].is_string()) &&
      (shape != Shape::kTextList || std::ranges::all_of(*parsed["v"].as_array(), is_text))) {
    return std::move(parsed).table();
  }
  if (shape != Shape::kTextList) return toml::table{{"v", text}};
  return toml::table{{"v", BareItems(text)}};
}

std::string Comment(std::string_view text) {
  constexpr size_t kWidth = 98;
  std::string lines = "#";
  size_t line_start = 0;
  for (const std::string_view word : absl::StrSplit(text, ' ')) {
    if (lines.size() - line_start + word.size() > kWidth) {
      line_start = lines.size() + 1;
      lines += "\n#";
    }
    absl::StrAppend(&lines, " ", word);
  }
  return lines + "\n";
}

}  // namespace

absl::Status ApplyToml(std::string_view toml, std::string_view origin, Settings& settings) {
  const toml::parse_result parsed = toml::parse(toml);
  if (!parsed) {
    return BadInput(origin, ", line ", parsed.error().source().begin.line,
                    ": not valid TOML: ", parsed.error().description());
  }
  return ApplyTable(parsed.table(), "", origin, settings);
}

absl::Status ApplyAssignment(std::string_view assignment, Settings& settings) {
  const size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    return BadInput("--set takes section.key=value, not ", assignment);
  }
  ABSL_ASSIGN_OR_RETURN(const Declaration* declared,
                        Find(absl::StripAsciiWhitespace(assignment.substr(0, equals))));
  const std::string_view text = absl::StripAsciiWhitespace(assignment.substr(equals + 1));
  return Apply(*declared, ReadBareValue(text, declared->shape).at("v"), settings);
}

std::vector<ExtraColumn> ExtraColumns(const Settings& settings) {
  std::vector<ExtraColumn> columns;
  const auto add = [&](const std::string& name, std::string_view setting) {
    columns.push_back({name, setting});
  };
  for (const std::string& name : settings.features_columns) add(name, "features.columns");
  if (const auto& name = settings.market_spread_column; !name.empty()) {
    add(name, "market.spread_column");
  }
  if (const auto& name = settings.market_funding_column; !name.empty()) {
    add(name, "market.funding_column");
  }
  return columns;
}

std::string CommentedToml(const Settings& settings) {
  std::string toml =
      "# Apex Trader settings. Use with --config FILE, or --set section.key=value.\n";
  std::string_view section;
  for (const Declaration& declared : Declarations()) {
    if (std::exchange(section, declared.section) != declared.section) {
      absl::StrAppend(&toml, "\n[", section, "]\n");
    }
    absl::StrAppend(&toml, Comment(absl::StrCat(declared.help, " (", declared.expected, ")")),
                    declared.key, " = ", declared.write(settings), "\n");
  }
  return toml;
}

std::string PlainToml(const Settings& settings, std::span<const std::string_view> only) {
  std::string toml;
  for (const Declaration& declared : Declarations()) {
    const std::string name = declared.Name();
    const auto names_it = [&](std::string_view part) {
      return part == declared.section || part == name;
    };
    if (only.empty() || std::ranges::any_of(only, names_it)) {
      absl::StrAppend(&toml, name, " = ", declared.write(settings), "\n");
    }
  }
  return toml;
}

}  // namespace apex
