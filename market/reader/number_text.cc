#include "market/reader/number_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace apex {
namespace {

constexpr auto kMissing =
    Names("", ".", "-", "--", "null", "none", "nan", "na", "n/a", "#n/a", "nd", "\u2013", "\u2014",
          "---", "<na>", "#na", "n.a.", "k.a.", "\\n", "\uff0d", "#nv", "#n/a n/a");
constexpr auto kCurrencies = Names("US$", "HK$", "R$", "A$", "C$", "$", "€", "£", "¥", "￥", "₹",
                                   "₩", "円", "元", "USD", "EUR", "GBP", "JPY", "CHF", "CNY");
constexpr auto kBlanks = Names(" ", "\u00a0", "\u202f", "\u2009");
constexpr auto kApostrophes = Names("'", "\u2019");
constexpr auto kMinuses = Names("-", "\u2212");

std::optional<double> ParsePlain(std::string_view text) {
  double value = 0;
  const char* end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

// Nearly every cell: at most 15 digits, and perhaps a decimal mark among them. Such a whole number
// and its power of ten are both exact doubles, so their quotient is rounded correctly.
std::optional<double> ParseShort(std::string_view text, char mark) {
  static constexpr std::array kPowers = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                         1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  if (text.empty() || text.size() > kPowers.size()) return std::nullopt;
  int64_t digits = 0;
  size_t decimals = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] >= '0' && text[i] <= '9') {
      digits = digits * 10 + (text[i] - '0');
    } else if (text[i] == mark && decimals == 0 && i + 1 < text.size()) {
      decimals = text.size() - i - 1;
    } else {
      return std::nullopt;
    }
  }
  return static_cast<double>(digits) / kPowers[decimals];
}

bool ConsumeAny(std::string_view& text, const auto& prefixes) {
  return std::ranges::any_of(prefixes,
                             [&](auto prefix) { return absl::ConsumePrefix(&text, prefix); });
}

void StripCurrency(std::string_view& text) {
  const auto strip = [&](std::string_view affix) {
    return absl::ConsumePrefix(&text, affix) || absl::ConsumeSuffix(&text, affix);
  };
  std::ignore = std::ranges::any_of(kCurrencies, strip);
  while (std::ranges::any_of(kBlanks, strip)) {
  }
}

double ConsumeMultiplier(std::string_view& text) {
  constexpr auto kMultipliers = std::to_array<std::pair<std::string_view, double>>({{"K", 1e3},
                                                                                    {"k", 1e3},
                                                                                    {"M", 1e6},
                                                                                    {"B", 1e9},
                                                                                    {"Mio.", 1e6},
                                                                                    {"Mrd.", 1e9},
                                                                                    {"万", 1e4},
                                                                                    {"亿", 1e8},
                                                                                    {"億", 1e8}});
  for (const auto& [suffix, multiplier] : kMultipliers) {
    if (!absl::ConsumeSuffix(&text, suffix)) continue;
    absl::ConsumeSuffix(&text, " ");
    return multiplier;
  }
  return 1;
}

// The digits before the decimal mark, without their thousands marks. Groups have three digits,
// or two before the last as in India.
std::optional<std::string> ConsumeWholePart(std::string_view& text, char thousands) {
  std::string digits;
  for (bool first = true;; first = false) {
    const size_t length = std::ranges::find_if_not(text, absl::ascii_isdigit) - text.begin();
    digits += text.substr(0, length);
    text.remove_prefix(length);
    const bool more = absl::ConsumePrefix(&text, {&thousands, 1}) || ConsumeAny(text, kBlanks) ||
                      ConsumeAny(text, kApostrophes);
    if (!more) return first || length == 3 ? std::optional(digits) : std::nullopt;
    if (length > 3 || length < (first ? 1U : 2U) || digits.front() == '0') return std::nullopt;
  }
}

std::optional<double> ParseDressed(std::string_view cell, bool point) {
  if (point) {
    if (const std::optional<double> plain = ParsePlain(cell)) return plain;
  }
  bool negative = cell.starts_with('(') && absl::ConsumeSuffix(&cell, ")");  // As accountants do.
  if (negative) cell.remove_prefix(1);
  negative |= ConsumeAny(cell, kMinuses);
  StripCurrency(cell);
  if (!negative && !absl::ConsumePrefix(&cell, "+")) negative = ConsumeAny(cell, kMinuses);
  const double multiplier = ConsumeMultiplier(cell);

  std::optional<std::string> plain = ConsumeWholePart(cell, point ? ',' : '.');
  if (!plain) return std::nullopt;
  if (absl::ConsumePrefix(&cell, point ? "." : ",")) *plain += '.';
  if (plain->empty()) return std::nullopt;
  const std::optional<double> value = ParsePlain(plain->append(cell));
  if (!value || !std::isfinite(*value * multiplier)) return std::nullopt;
  return *value * (negative ? -multiplier : multiplier);
}

}  // namespace

bool IsMissing(std::string_view cell) {
  return std::ranges::any_of(kMissing, [&](std::string_view word) {
    return cell.size() == word.size() && absl::EqualsIgnoreCase(cell, word);
  });
}

std::optional<double> ParseNumber(std::string_view cell, Decimal decimal) {
  const bool point = decimal == Decimal::kPoint;
  const std::optional<double> value = ParseShort(cell, point ? '.' : ',');
  return value || cell.empty() ? value : ParseDressed(cell, point);
}

std::optional<double> ParseUnderEitherMark(std::string_view cell) {
  const std::optional<double> value = ParseNumber(cell, Decimal::kPoint);
  return value ? value : ParseNumber(cell, Decimal::kComma);
}

bool LooksLikeNumber(std::string_view cell) { return ParseUnderEitherMark(cell).has_value(); }

}  // namespace apex
