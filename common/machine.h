// What this process has to work with.
#pragma once

#include <cstdint>
#include <string>

namespace apex {

// Within the process's affinity and its container's quota.
int UsableCores();

// In bytes, within the container's limit.
double UsableMemory();

// The maker and the widest vectors, which decide how the kernels round.
std::string ProcessorKind();

std::string HostName();

// From the system's entropy, for naming things. No result depends on it.
uint64_t UniqueNumber();

}  // namespace apex
