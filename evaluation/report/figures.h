// A summary's values as people read them. Each kind of value is written in one way everywhere.
#pragma once

#include <string>

#include "common/text.h"
#include "evaluation/report/summary.h"

namespace apex {

enum class Unit : uint8_t { kMoney, kCount, kChange, kShare, kRatio };

// A figure that does not exist is "n/a".
std::string Show(const Json& figure, Unit unit);

// "Buy and hold" for the key buy_and_hold.
std::string Words(std::string_view key);

inline std::string Text(const Json& value) { return value.get<std::string>(); }

// "2020-01-02 to 2020-12-31"
std::string Dates(const Json& span);

// "60%"
std::string Threshold(const Json& rule);

// "a change needs over 60% of the votes"
std::string RuleInWords(const Json& rule);

// "long", "out" or "50% short"
std::string PositionInWords(const Json& position);

// A setting's value, without the quotes and brackets that a file needs.
std::string ValueInWords(const Json& value);

// "features.window = 5, train.l1 = 0.1"
std::string SettingsInWords(const Json& settings);

}  // namespace apex
