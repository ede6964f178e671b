// Runs the built programs as a user would.
#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <nlohmann/json.hpp>

#include "tests/support/fixtures.h"

namespace apex {

struct Finished {
  int status = -1;  // The exit status, or -1 after a signal.
  std::string out;
  std::string err;
};

// In a process group of its own, which is killed if the test ends first.
class Process {
 public:
  explicit Process(Strings command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  std::string ErrSoFar() const { return Contents(scratch_ / "err"); }
  Finished Wait();

  // Its live children that run `program`.
  std::vector<pid_t> Children(const std::string& program) const;

 private:
  Scratch scratch_;
  pid_t pid_ = 0;
  bool running_ = true;
};

// `apex` with these arguments, then --set for each of `settings`.
Strings ApexCommand(Strings arguments, const Strings& settings = {});
Finished Apex(const Strings& arguments, const Strings& settings = {});

// Trains into `run`, which must succeed with no restart, and returns its summary.
nlohmann::json Train(const fs::path& prices, const fs::path& run, const Strings& settings);
nlohmann::json Summary(const fs::path& run);

// `settings` after those for a run that takes well under a second.
Strings Quick(const Strings& settings = {});

// A CSV file without quotes, by column name.
std::map<std::string, Strings> ReadColumns(const fs::path& path);

// Whether `holds` comes true within a minute.
bool Eventually(const std::function<bool()>& holds);
bool IsAlive(pid_t pid);

}  // namespace apex
