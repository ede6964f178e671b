#include "evaluation/report/figures.h"

namespace apex {

std::string Show(const Json& figure, Unit unit) {
  const double value = figure.is_number() ? figure.get<double>() : NAN;
  if (!std::isfinite(value)) return "n/a";
  if (std::abs(value) >= 1e15) return absl::StrFormat("%.3g", value);
  switch (unit) {
    case Unit::kCount:
      return Grouped(value, 0);
    case Unit::kChange:
      return SignedPercent(value);
    case Unit::kShare:
      return Percent(value);
    case Unit::kMoney:
    case Unit::kRatio:
      break;
  }
  return Grouped(value, 2);
}

std::string Words(std::string_view key) {
  std::string words = absl::StrReplaceAll(key, {{"long_short", "long and short"}, {"_", " "}});
  words.front() = absl::ascii_toupper(words.front());
  return words;
}

std::string Dates(const Json& span) { return Text(span["first"]) + " to " + Text(span["last"]); }

std::string Threshold(const Json& rule) {
  return absl::StrCat(100 * rule["threshold"].get<double>(), "%");
}

std::string RuleInWords(const Json& rule) {
  const bool swing = rule["kind"] == "swing";
  return absl::StrCat(
      swing ? "a change" : "a trade", " needs ",
      rule["threshold"] == 1 ? "all" : "over " + Threshold(rule), " of the votes",
      swing ? ""
            : absl::StrCat(" in the \"", absl::AsciiStrToLower(Words(Text(rule["kind"]))),
                           "\" ensemble"));
}

std::string PositionInWords(const Json& position) {
  const auto value = position.get<double>();
  if (value == 0) return "out";
  return absl::StrCat(std::abs(value) == 1 ? "" : absl::StrCat(100 * std::abs(value), "% "),
                      value > 0 ? "long" : "short");
}

std::string ValueInWords(const Json& value) {
  if (value.is_string()) return Text(value);
  if (!value.is_array()) return value.dump();
  if (value.empty()) return "none";
  return absl::StrJoin(value, " ", [](std::string* out, const Json& each) {
    *out += each.is_string() ? Text(each) : each.dump();
  });
}

std::string SettingsInWords(const Json& settings) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : settings.items())
    parts.push_back(key + " = " + ValueInWords(value));
  return absl::StrJoin(parts, ", ");
}

}  // namespace apex
