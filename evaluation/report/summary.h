// summary.json: every figure of a run. The terminal's text and the report's tables are drawn from
// it.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace apex {

using Json = nlohmann::ordered_json;

// File names need not be UTF-8.
inline std::string JsonText(const Json& json, int indent = 2) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace apex
