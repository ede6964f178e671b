// Which program this is. cmake/build_id.cmake defines the constants.
#pragma once

#include <map>
#include <string>

namespace apex {

extern const char* const kVersion;

// Equal for equal sources, compilers and libraries. Processes of different builds refuse each
// other.
extern const char* const kBuild;

// The versions of the loaded libraries that decide a model's bytes. One package can be installed
// with others than it was built with, so peers compare these too. A program fills it in before it
// starts any thread.
inline std::map<std::string, std::string>& LoadedLibraries() {
  static std::map<std::string, std::string> versions;
  return versions;
}

}  // namespace apex
