#include "common/machine.h"

#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <random>
#include <thread>

namespace apex {

int UsableCores() {
  cpu_set_t allowed;
  int cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                  ? CPU_COUNT(&allowed)
                  : static_cast<int>(std::thread::hardware_concurrency());
  double quota = 0;
  double period = 0;
  // The second and the first version of control groups.
  if ((std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period ||
       (std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> quota &&
        std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period)) &&
      quota > 0) {
    cores = std::min(cores, static_cast<int>(std::ceil(quota / period)));
  }
  return std::max(cores, 1);
}

double UsableMemory() {
  double bytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const char* file :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (double limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
  }
  return bytes;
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
