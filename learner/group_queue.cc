#include "learner/group_queue.h"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "model/q_function.h"

namespace apex {

int UsableCores() {
  cpu_set_t allowed;
  int cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                  ? CPU_COUNT(&allowed)
                  : static_cast<int>(std::thread::hardware_concurrency());
  double quota = 0;
  double period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period) {
    cores = std::min(cores, static_cast<int>(std::ceil(quota / period)));
  }
  return std::max(cores, 1);
}

GroupQueue::GroupQueue(int groups, int threads, Work work)
    : groups_(groups), work_(std::move(work)) {
  while (std::ssize(threads_) < std::min(groups, threads)) {
    threads_.emplace_back([this](const std::stop_token& stop) { RunThread(stop); });
  }
}

GroupQueue::~GroupQueue() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

void GroupQueue::RunThread(const std::stop_token& stop) {
  PrepareComputeThread();
  while (!stop.stop_requested()) {
    int group = 0;
    {
      const absl::MutexLock lock(mutex_);
      if (started_ == groups_ || !failure_.ok()) return;
      group = started_++;
    }
    Result result;
    try {
      result = work_(group, stop);
    } catch (const std::exception& error) {
      result = absl::InternalError(error.what());
    }
    const absl::MutexLock lock(mutex_);
    failure_.Update(result.status());
    if (result.ok()) finished_[group] = *std::move(result);
  }
}

GroupQueue::Result GroupQueue::Next() {
  const auto ready = [this] {
    mutex_.AssertReaderHeld();
    return !failure_.ok() || finished_.contains(handed_over_);
  };
  const absl::MutexLock lock(mutex_, absl::Condition(&ready));
  ABSL_RETURN_IF_ERROR(failure_);
  return std::move(finished_.extract(handed_over_++).mapped());
}

}  // namespace apex
