#include "cli/supervisor.h"

#include <cstdlib>
#include <cstring>
#include <iostream>
#include <map>

#include "absl/cleanup/cleanup.h"
#include "cli/children.h"
#include "common/storage/files.h"
#include "common/storage/run_layout.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

constexpr int kMostDeathsInARow = 10;

struct Member {
  std::string role;  // In words.
  Strings command;
  fs::path log;    // The learner has none: it speaks to the user.
  int deaths = 0;  // Since `progress`.
  fs::file_time_type progress = fs::file_time_type::min();
};

absl::StatusOr<fs::path> MakePrivateFolder() {
  std::string name = FolderForSockets() / "apex-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) return absl::ErrnoToStatus(errno, "cannot make " + name);
  return fs::absolute(name);
}

std::vector<Member> Members(const Training& training, const fs::path& sockets) {
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  const std::string learner = "unix:" + (sockets / "learner").string();
  const std::string replay = "unix:" + (sockets / "replay").string();
  std::vector<Member> members = {
      {"the learner",
       {programs / "apex-learner", "--out", training.out, "--resume", "--config",
        sockets / kSettingsFile, "--listen", learner, "--replay", replay, "--checkpoint-every",
        absl::StrCat(training.checkpoint_seconds)},
       {}},
      {"the replay server",
       {programs / "apex-replay", "--listen", replay},
       LogFileOf(training.out, "replay")}};
  for (int i = 0; i < training.settings.train_actors; ++i) {
    members.push_back({"an actor",
                       {programs / "apex-actor", "--learner", learner},
                       LogFileOf(training.out, absl::StrCat("actor-", i))});
  }
  for (int index = 0; Member& member : members) {
    Strings& command = member.command;
    command.insert(command.end(), {"--patience", absl::StrCat(training.patience)});
    if (const auto& metrics = training.metrics) {
      command.insert(command.end(),
                     {"--metrics", absl::StrCat(metrics->host, ":", metrics->port + index++)});
    }
  }
  Strings& lead = members.front().command;
  if (!training.continuation.empty())
    lead.insert(lead.end(), {"--continuation", training.continuation});
  lead.emplace_back("--");
  lead.insert(lead.end(), training.prices.begin(), training.prices.end());
  return members;
}

std::string HowItEnded(const Children::Exit& exit) {
  if (exit.hung) return "hung";
  return exit.code >= 0 ? absl::StrCat("exit status ", exit.code)
                        : absl::StrCat("signal ", exit.signal, ", ", strsignal(exit.signal));
}

// The last error that a role logged, if any.
std::string LastError(const fs::path& log) {
  const std::string text = ReadFile(log, size_t{1} << 26).value_or("");
  const size_t start = text.rfind("error: ");
  return start == std::string::npos ? ""
                                    : ", " + text.substr(start, text.find('\n', start) - start);
}

}  // namespace

absl::StatusOr<int> Supervise(const Training& training) {
  ABSL_ASSIGN_OR_RETURN(const fs::path sockets, MakePrivateFolder());
  const absl::Cleanup remove_sockets = [&] {
    std::error_code ignored;
    fs::remove_all(sockets, ignored);
  };
  ABSL_RETURN_IF_ERROR(WriteFile(sockets / kSettingsFile, PlainToml(training.settings)));
  std::vector<Member> members = Members(training, sockets);
  Children children(HangSeconds(training.patience));
  std::map<pid_t, Member*> running;
  const auto start = [&](Member& member) -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(const pid_t pid, children.Start(member.command, member.log));
    running[pid] = &member;
    return absl::OkStatus();
  };
  for (Member& member : members) ABSL_RETURN_IF_ERROR(start(member));

  while (const std::optional<Children::Exit> exit = children.Wait()) {
    Member& member = *running.extract(exit->pid).mapped();
    if (&member == members.data() && exit->code >= 0) return exit->code;
    // The learner has told this role to end, and is about to print the reason.
    if (exit->code == kExitBadInput) continue;
    const fs::file_time_type progress = LastProgress(training.out);
    member.deaths = progress > std::exchange(member.progress, progress) ? 1 : member.deaths + 1;
    if (member.deaths > kMostDeathsInARow) {
      return absl::AbortedError(absl::StrCat(member.role, " died ", member.deaths,
                                             " times with no checkpoint between (",
                                             HowItEnded(*exit), LastError(member.log), "); see ",
                                             (training.out / kLogsFolder).string()));
    }
    if (exit->code == 0) continue;
    if (exit->code < 0) {
      std::cerr << absl::StrCat("warning: ", member.role, " was lost (", HowItEnded(*exit),
                                "), and is being replaced\n");
    }
    ABSL_RETURN_IF_ERROR(start(member));
  }
  return absl::CancelledError("interrupted");
}

}  // namespace apex
