// What vendors call their columns.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "common/settings/choices.h"
#include "market/raw_series.h"
#include "market/reader/sheet.h"

namespace apex {

enum class ColumnRole : uint8_t {
  kTime,
  kClock,
  kSymbol,
  kOpen,
  kHigh,
  kLow,
  kClose,
  kAdjusted,
  kVolume,
  kSplit,
  kDividend,
  kFactor,
  kReturn
};
constexpr auto NamesOf(ColumnRole) {
  return Names("time", "clock", "symbol", "open", "high", "low", "close", "adjusted", "volume",
               "split", "dividend", "factor", "return");
}
inline constexpr size_t kRoles = NamesOf(ColumnRole{}).size();

struct KnownName {
  ColumnRole role;
  int rank;  // Of two columns with one role, the lower rank wins: "close" over "price".
};

// The rank of a plain name among other words, as in "AAPL.Close".
inline constexpr int kAmongOtherWords = 100;

// No more of a name's bytes are looked at.
inline constexpr size_t kLongestName = 128;

// Letter case, punctuation and a unit in brackets do not matter.
std::optional<KnownName> LookUpName(std::string_view name);

// What vendors do who give a column of corporate actions this name.
Convention ConventionOf(std::string_view name);

// Whether the name is one of CRSP's for a price, which is negative where it is a bid and ask's
// mean.
bool IsCrspPrice(std::string_view name);

// "Close" for "Close.1", which is how pandas renames a second column called Close.
std::string_view WithoutCopyNumber(std::string_view name);

bool NamesTime(std::string_view name);

// Whether the name is of something derived from prices, such as the previous close.
bool IsDecoy(std::string_view name);

// A single letter counts only where O, H, L and C are all there: alone, C is a bank's ticker.
using KnownNames = std::vector<std::optional<KnownName>>;
KnownNames LookUpNames(const Row& row);
int CountKnownNames(const Row& row);

}  // namespace apex
