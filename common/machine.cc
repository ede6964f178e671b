#include "common/machine.h"

#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <random>
#include <thread>
#include <vector>

#include "absl/strings/str_split.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

// The files are those of the second version of control groups, and of the first.
void Tighten(const fs::path& group, GroupLimits& limits) {
  double quota = 0;
  double period = 0;
  if ((std::ifstream(group / "cpu.max") >> quota >> period ||
       (std::ifstream(group / "cpu.cfs_quota_us") >> quota &&
        std::ifstream(group / "cpu.cfs_period_us") >> period)) &&
      quota > 0 && period > 0) {
    limits.cores = std::min(limits.cores, quota / period);
  }
  for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
    if (double bytes = 0; std::ifstream(group / file) >> bytes) {
      limits.bytes = std::min(limits.bytes, bytes);
    }
  }
}

const GroupLimits& OwnLimits() {
  static const GroupLimits kLimits = ReadGroupLimits("/proc/self/cgroup", "/sys/fs/cgroup");
  return kLimits;
}

}  // namespace

GroupLimits ReadGroupLimits(const fs::path& membership, const fs::path& mounts) {
  GroupLimits limits;
  std::ifstream lines(membership);
  for (std::string line; std::getline(lines, line);) {
    // "4:cpu,cpuacct:/slurm/job_7" in the first version, and "0::/user.slice" in the second.
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() < 3) continue;
    // A container may see its own group as the root, under the name that the host gives it.
    fs::path group = mounts / fields[1];
    Tighten(group, limits);
    for (const fs::path& name : fs::path(fields[2]).relative_path()) Tighten(group /= name, limits);
  }
  return limits;
}

int UsableCores() {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : static_cast<int>(std::thread::hardware_concurrency());
  return static_cast<int>(std::max(1.0, std::min<double>(cores, std::ceil(OwnLimits().cores))));
}

double UsableMemory() {
  return std::min(OwnLimits().bytes, static_cast<double>(sysconf(_SC_PHYS_PAGES)) *
                                         static_cast<double>(sysconf(_SC_PAGESIZE)));
}

std::string ProcessorKind() {
  std::string kind = __builtin_cpu_is("intel") ? "Intel" : "AMD";
  if (__builtin_cpu_supports("avx512f")) return kind + " with AVX-512";
  return kind + (__builtin_cpu_supports("avx2") ? " with AVX2" : " without AVX2");
}

std::string HostName() {
  utsname names{};
  uname(&names);
  return names.nodename;
}

uint64_t UniqueNumber() {
  std::random_device entropy;
  return std::uniform_int_distribution<uint64_t>(1)(entropy);
}

}  // namespace apex
