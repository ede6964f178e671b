// The settings that are one of a few names. Each list of names is in its enum's order.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace apex {

template <typename... Text>
constexpr auto Names(Text... names) {
  return std::array{std::string_view(names)...};
}

enum class Decimal : uint8_t { kPoint, kComma };
constexpr auto NamesOf(Decimal) { return Names("point", "comma"); }

enum class Duplicates : uint8_t { kRefuse, kFirst, kLast };
constexpr auto NamesOf(Duplicates) { return Names("refuse", "first", "last"); }

enum class Damage : uint8_t { kDates, kInterpolated, kBadRows, kNegative };
constexpr auto NamesOf(Damage) { return Names("dates", "interpolated", "bad_rows", "negative"); }

enum class MissingPosition : uint8_t { kHold, kFlat };
constexpr auto NamesOf(MissingPosition) { return Names("hold", "flat"); }

enum class Stamps : uint8_t { kStart, kEnd };
constexpr auto NamesOf(Stamps) { return Names("start", "end"); }

enum class WalkMode : uint8_t { kSingle, kRolling, kExpanding };
constexpr auto NamesOf(WalkMode) { return Names("single", "rolling", "expanding"); }

enum class Style : uint8_t { kSwing, kIntraday };
constexpr auto NamesOf(Style) { return Names("swing", "intraday"); }

enum class Fill : uint8_t { kNextOpen, kNextClose, kClose };
constexpr auto NamesOf(Fill) { return Names("next_open", "next_close", "close"); }

enum class CalendarField : uint8_t { kHour, kWeekday, kDay, kMonth };
constexpr auto NamesOf(CalendarField) { return Names("hour", "weekday", "day", "month"); }

enum class Sampling : uint8_t { kPrioritized, kUniform };
constexpr auto NamesOf(Sampling) { return Names("prioritized", "uniform"); }

enum class Method : uint8_t { kRecipes, kPlain };
constexpr auto NamesOf(Method) { return Names("recipes", "plain"); }

enum class Snapshots : uint8_t { kBest, kAll, kLast };
constexpr auto NamesOf(Snapshots) { return Names("best", "all", "last"); }

enum class Kind : uint8_t { kOnlyLong, kOnlyShort, kLongShort, kFull };
constexpr auto NamesOf(Kind) { return Names("only_long", "only_short", "long_short", "full"); }

enum class FullVoters : uint8_t { kPaired, kThreeActions };
constexpr auto NamesOf(FullVoters) { return Names("paired", "three_actions"); }

template <typename Choice>
constexpr std::string_view NameOf(Choice choice) {
  return NamesOf(choice)[static_cast<size_t>(choice)];
}

}  // namespace apex
