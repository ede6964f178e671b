// What vendors call their columns.
#pragma once

#include <optional>
#include <string_view>

#include "common/choices.h"
#include "market/reader/sheet.h"

namespace apex {

enum class Role : uint8_t {
  kTime,
  kClock,
  kSymbol,
  kOpen,
  kHigh,
  kLow,
  kClose,
  kAdjusted,
  kVolume
};
constexpr auto NamesOf(Role) {
  return Names("time", "clock", "symbol", "open", "high", "low", "close", "adjusted", "volume");
}
inline constexpr size_t kRoles = NamesOf(Role{}).size();

struct KnownName {
  Role role;
  int rank;  // Of two columns with one role, the lower rank wins: "close" over "price".
};

// Letter case, punctuation and a unit in brackets do not matter.
std::optional<KnownName> LookUpName(std::string_view name);

// Whether the name is of something derived from prices, such as the previous close.
bool IsDecoy(std::string_view name);

int CountKnownNames(const Row& row);

// Whether this is the row in which yfinance names each column's ticker.
bool NamesTickers(const Row& row);

}  // namespace apex
