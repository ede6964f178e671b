// What a fuzzer gives libFuzzer to work on.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace apex {

struct FuzzTarget {
  std::string name;

  // Must return for any bytes. It calls Require for what it promises beyond that.
  void (*run)(std::string_view input);

  std::vector<std::string> seeds;  // At least one.
  std::vector<std::string> words;  // Spliced into inputs.
};

// Each fuzzer defines this.
std::vector<FuzzTarget> FuzzTargets();

// Ends the program and saves the input, unless the promise `holds`.
void Require(bool holds, std::string_view promise);

}  // namespace apex
