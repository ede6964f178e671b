// Which program this is. cmake/build_id.cmake defines both.
#pragma once

namespace apex {

extern const char* const kVersion;

// Equal for equal sources and compilers. Processes of different builds refuse each other.
extern const char* const kBuild;

}  // namespace apex
