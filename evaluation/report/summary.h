// summary.json: every figure of a run. The terminal's text and the report's tables are drawn from
// it.
#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

namespace apex {

using Json = nlohmann::ordered_json;

inline constexpr int kSummaryFormat = 1;

// A whole number is written without a fraction, so that a program reads a position of 1 as an
// integer.
inline Json Number(double value) {
  return value == std::trunc(value) && std::abs(value) < 1e15 ? Json(static_cast<int64_t>(value))
                                                              : Json(value);
}

// File names need not be UTF-8.
inline std::string JsonText(const Json& json, int indent = 2) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace apex
