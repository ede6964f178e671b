// Child processes that cannot outlive this one, even if it is killed.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/status.h"

namespace apex {

// While this object exists, SIGINT, SIGTERM and SIGHUP make Wait() return, and do not end the
// process. Make only one, on the main thread.
class Children {
 public:
  // A child that stays stopped for `hang_seconds` is killed.
  explicit Children(double hang_seconds);
  Children(const Children&) = delete;
  Children& operator=(const Children&) = delete;

  // Kills those that are left, and waits for them.
  ~Children();

  // The child's standard error goes to the end of `log`, if that is not empty.
  absl::StatusOr<pid_t> Start(const std::vector<std::string>& command,
                              const std::filesystem::path& log);

  struct Exit {
    pid_t pid;
    int code;  // Or -1 if a signal ended it.
    int signal;
    bool hung;
  };

  // The next child to end, or nothing if this process was told to stop.
  std::optional<Exit> Wait();

 private:
  // Waits for a signal or, while a child is stopped, for a moment.
  void Sleep();

  double hang_seconds_;
  std::set<pid_t> running_;
  std::map<pid_t, double> stopped_;  // For how many seconds, while this process was awake.
};

}  // namespace apex
