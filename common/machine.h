// What this process has to work with.
#pragma once

#include <cmath>
#include <cstdint>
#include <filesystem>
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

// What the control groups of this process and those above them allow. Slurm and systemd set limits
// far below the root. The arguments are /proc/self/cgroup and /sys/fs/cgroup.
struct GroupLimits {
  double cores = INFINITY;
  double bytes = INFINITY;
};
GroupLimits ReadGroupLimits(const std::filesystem::path& membership,
                            const std::filesystem::path& mounts);

}  // namespace apex
