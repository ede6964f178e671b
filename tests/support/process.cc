#include "tests/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "absl/strings/str_split.h"
#include "absl/time/clock.h"

namespace apex {

Process::Process(Strings command) {
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, scratch_.Write("out", "").c_str(),
                                   O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, scratch_.Write("err", "").c_str(),
                                   O_WRONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error =
      posix_spawnp(&pid_, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::runtime_error("cannot start " + command[0]);
}

Process::~Process() {
  if (!running_) return;
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

Finished Process::Wait() {
  int status = 0;
  waitpid(pid_, &status, 0);
  running_ = false;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, Contents(scratch_ / "out"), ErrSoFar()};
}

std::vector<pid_t> Process::Children(const std::string& program) const {
  std::vector<pid_t> found;
  for (const auto& entry : fs::directory_iterator("/proc")) {
    pid_t pid = 0;
    pid_t parent = 0;
    std::string name;
    char state = 0;
    if (std::ifstream(entry.path() / "stat") >> pid >> name >> state >> parent && parent == pid_ &&
        state != 'Z' && name == "(" + program + ")") {
      found.push_back(pid);
    }
  }
  return found;
}

Strings ApexCommand(Strings arguments, const Strings& settings) {
  arguments.insert(arguments.begin(), ProgramPath("apex"));
  for (const std::string& each : settings) arguments.insert(arguments.end(), {"--set", each});
  return arguments;
}

Finished Apex(const Strings& arguments, const Strings& settings) {
  return Process(ApexCommand(arguments, settings)).Wait();
}

nlohmann::json Summary(const fs::path& run) {
  return nlohmann::json::parse(Contents(run / "summary.json"));
}

nlohmann::json Train(const fs::path& prices, const fs::path& run, const Strings& settings) {
  const Finished finished = Apex({"train", prices, "--out", run}, settings);
  if (finished.status != 0) throw std::runtime_error(finished.err);
  nlohmann::json summary = Summary(run);
  EXPECT_EQ(summary["training"]["restarts"], 0);
  return summary;
}

Strings Quick(const Strings& settings) {
  Strings all = {"train.updates=200", "train.epochs=4", "train.actors=1", "ensemble.seeds=3",
                 "network.hidden=[16]"};
  all.insert(all.end(), settings.begin(), settings.end());
  return all;
}

std::map<std::string, Strings> ReadColumns(const fs::path& path) {
  const Strings lines = absl::StrSplit(Contents(path), '\n', absl::SkipEmpty());
  const Strings names = absl::StrSplit(lines.at(0), ',');
  std::map<std::string, Strings> columns;
  for (size_t line = 1; line < lines.size(); ++line) {
    const Strings cells = absl::StrSplit(lines[line], ',');
    for (size_t i = 0; i < names.size(); ++i) columns[names[i]].push_back(cells.at(i));
  }
  return columns;
}

bool Eventually(const std::function<bool()>& holds) {
  const absl::Time deadline = absl::Now() + absl::Minutes(1);
  while (!holds()) {
    if (absl::Now() > deadline) return false;
    absl::SleepFor(absl::Milliseconds(5));
  }
  return true;
}

bool IsAlive(pid_t pid) {
  std::string word;
  char state = 'Z';
  std::ifstream(absl::StrCat("/proc/", pid, "/stat")) >> word >> word >> state;
  return state != 'Z';
}

}  // namespace apex
