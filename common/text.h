// Text for a terminal.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace apex {

// A file's name or contents must not steer the terminal, so control characters become "?".
inline std::string Printable(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(safe, [](char c) { return c != '\n' && absl::ascii_iscntrl(c); }, '?');
  return safe;
}

// "A, B, C", with no more than the first dozen of a long list.
inline std::string Listed(std::vector<std::string> names) {
  constexpr size_t kShown = 12;
  if (names.size() <= kShown) return absl::StrJoin(names, ", ");
  const size_t more = names.size() - kShown;
  names.resize(kShown);
  return absl::StrCat(absl::StrJoin(names, ", "), " and ", more, " more");
}

// "1,234.50". A number that rounds to 0 has no sign.
inline std::string Grouped(double value, int decimals) {
  std::string text = absl::StrFormat("%.*f", decimals, std::abs(value));
  const bool zero = text.find_first_not_of("0.") == std::string::npos;
  for (auto i = std::ssize(text) - (decimals > 0 ? decimals + 1 : 0) - 3; i > 0; i -= 3)
    text.insert(i, ",");
  return (value < 0 && !zero ? "-" : "") + text;
}

// "12.3%", with a second decimal for a share that would otherwise hardly show.
inline std::string Percent(double share) {
  const double size = std::abs(100 * share);
  return Grouped(100 * share, size >= 0.005 && size < 0.095 ? 2 : 1) + "%";
}

// The same with a plus for a gain.
inline std::string SignedPercent(double share) {
  return (100 * share >= 0.005 ? "+" : "") + Percent(share);
}

// "--set 'key=value'", in quotes that a shell takes as they are.
inline std::string SetOption(std::string_view assignment) {
  return absl::StrCat("--set '", absl::StrReplaceAll(assignment, {{"'", "'\\''"}}), "'");
}

// The same for a list of strings.
inline std::string SetOption(std::string_view key, const std::vector<std::string>& values) {
  const auto quote = [](std::string* out, const std::string& value) {
    absl::StrAppend(out, "\"", absl::StrReplaceAll(value, {{"\\", "\\\\"}, {"\"", "\\\""}}), "\"");
  };
  return SetOption(absl::StrCat(key, "=[", absl::StrJoin(values, ", ", quote), "]"));
}

using TextTable = std::vector<std::vector<std::string>>;
enum class Align : uint8_t { kLeft, kRight };

// A line for each row. The first column is always set left.
inline std::string Aligned(const TextTable& table, Align others = Align::kLeft) {
  std::vector<size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      const bool right = i > 0 && others == Align::kRight;
      absl::StrAppend(&text, i > 0 ? "  " : "", right ? padding : "", row[i],
                      right || i + 1 == row.size() ? "" : padding);
    }
    text += '\n';
  }
  return Printable(text);
}

}  // namespace apex
