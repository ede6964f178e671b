#include "cli/children.h"

#include <fcntl.h>
#include <semaphore.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

#include "absl/time/clock.h"

namespace apex {
namespace {

constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};

sem_t something_happened;
std::atomic<bool> told_to_stop = false;

void OnSignal(int signal) {
  if (signal != SIGCHLD) told_to_stop = true;
  sem_post(&something_happened);
}

// This runs between fork and exec, so it may make only system calls.
[[noreturn]] void BecomeChild(pid_t parent, char* const* arguments, const char* log) {
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) _exit(1);
  if (*log != '\0') dup2(open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666), STDERR_FILENO);
  execv(arguments[0], arguments);
  _exit(127);
}

}  // namespace

Children::Children(double hang_seconds) : hang_seconds_(hang_seconds) {
  sem_init(&something_happened, 0, 0);
  for (const int signal : kSignals) {
    // nohup ignores SIGHUP so that the run goes on.
    if (std::signal(signal, OnSignal) == SIG_IGN && signal == SIGHUP) std::signal(signal, SIG_IGN);
  }
}

Children::~Children() {
  for (const pid_t pid : running_) kill(pid, SIGKILL);
  for (const pid_t pid : running_) waitpid(pid, nullptr, 0);
}

absl::StatusOr<pid_t> Children::Start(const std::vector<std::string>& command,
                                      const std::filesystem::path& log) {
  if (access(command.front().c_str(), X_OK) != 0)
    return absl::ErrnoToStatus(errno, command.front());
  std::vector<std::string> words = command;
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const pid_t parent = getpid();
  const pid_t pid = fork();
  if (pid == 0) BecomeChild(parent, arguments.data(), log.c_str());
  if (pid < 0 && errno == EAGAIN) return absl::InternalError(kTooFewThreads);
  if (pid < 0) return absl::ErrnoToStatus(errno, "cannot start " + command.front());
  running_.insert(pid);
  return pid;
}

void Children::Sleep() {
  if (stopped_.empty()) {
    sem_wait(&something_happened);
    return;
  }
  constexpr double kMoment = 0.05;
  absl::SleepFor(absl::Seconds(kMoment));
  for (auto& [pid, seconds] : stopped_) {
    seconds += kMoment;
    if (seconds >= hang_seconds_) kill(pid, SIGKILL);
  }
}

std::optional<Children::Exit> Children::Wait() {
  while (true) {
    int status = 0;
    const pid_t pid = waitpid(-1, &status, WNOHANG | WUNTRACED | WCONTINUED);
    const auto was_stopped = stopped_.extract(pid);
    const bool ended =
        pid > 0 && (WIFEXITED(status) || WIFSIGNALED(status)) && running_.erase(pid) > 0;
    if (told_to_stop) return std::nullopt;
    if (ended) {
      return Exit{pid, WIFEXITED(status) ? WEXITSTATUS(status) : -1, WTERMSIG(status),
                  was_stopped && was_stopped.mapped() >= hang_seconds_};
    }
    if (pid > 0 && WIFSTOPPED(status)) stopped_[pid] = 0;
    if (pid <= 0) Sleep();
  }
}

}  // namespace apex
