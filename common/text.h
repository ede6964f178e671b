// Text for a terminal.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"

namespace apex {

// A file's name or contents must not steer the terminal, so control characters become "?".
inline std::string Printable(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(safe, [](char c) { return c != '\n' && absl::ascii_iscntrl(c); }, '?');
  return safe;
}

}  // namespace apex
