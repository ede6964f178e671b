// `apex train` starts the three roles, joined by Unix sockets in a private folder, and watches
// them.
#include <sys/un.h>

#include <cstdlib>
#include <cstring>
#include <map>

#include "absl/cleanup/cleanup.h"
#include "cli/children.h"
#include "cli/commands.h"
#include "common/files.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

constexpr int kRestartsPerActor = 3;

struct Arguments {
  fs::path prices;
  fs::path out;
  SettingsOptions settings;
};

absl::StatusOr<fs::path> MakePrivateFolder() {
  std::error_code unset;
  std::string name = fs::temp_directory_path(unset) / "apex-XXXXXX";
  // A socket's path is short, and gRPC reads it as a URI.
  if (unset || name.size() + 16 > sizeof(sockaddr_un::sun_path) ||
      name.find_first_of("%?# ") != std::string::npos) {
    name = "/tmp/apex-XXXXXX";
  }
  if (mkdtemp(name.data()) == nullptr) return absl::ErrnoToStatus(errno, "cannot make " + name);
  return fs::absolute(name);
}

std::string HowItEnded(const Children::Exit& exit) {
  return exit.code >= 0 ? absl::StrCat("exit status ", exit.code)
                        : absl::StrCat("SIG", sigabbrev_np(exit.signal));
}

// Returns the learner's exit status. It has printed its own result or error.
absl::StatusOr<int> Supervise(const Arguments& arguments, const Settings& settings) {
  ABSL_ASSIGN_OR_RETURN(const fs::path sockets, MakePrivateFolder());
  const absl::Cleanup remove_sockets = [&] {
    std::error_code ignored;
    fs::remove_all(sockets, ignored);
  };
  ABSL_RETURN_IF_ERROR(WriteFile(sockets / "settings.toml", PlainToml(settings)));
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path logs = arguments.out / "logs";
  const std::string learner_address = "unix:" + (sockets / "learner").string();
  const std::string replay_address = "unix:" + (sockets / "replay").string();

  Children children;
  ABSL_ASSIGN_OR_RETURN(
      const pid_t learner,
      children.Start(
          {programs / "apex-learner", "--out", arguments.out, "--config", sockets / "settings.toml",
           "--listen", learner_address, "--replay", replay_address, "--", arguments.prices},
          {}));
  ABSL_ASSIGN_OR_RETURN(
      const pid_t replay,
      children.Start({programs / "apex-replay", "--listen", replay_address}, logs / "replay.log"));
  struct Actor {
    fs::path log;
    int restarts = 0;
  };
  std::map<pid_t, Actor> actors;
  const auto start = [&](const Actor& actor) -> absl::Status {
    ABSL_ASSIGN_OR_RETURN(
        const pid_t pid,
        children.Start({programs / "apex-actor", "--learner", learner_address}, actor.log));
    actors[pid] = actor;
    return absl::OkStatus();
  };
  for (int i = 0; i < settings.train_actors; ++i) {
    ABSL_RETURN_IF_ERROR(start({logs / absl::StrCat("actor-", i, ".log")}));
  }

  while (const std::optional<Children::Exit> exit = children.Wait()) {
    if (exit->pid == learner && exit->code >= 0) return exit->code;
    if (exit->code == 0) continue;
    const auto died = [&](std::string_view role) {
      return absl::AbortedError(
          absl::StrCat(role, " died (", HowItEnded(*exit), "); see ", logs.string()));
    };
    if (exit->pid == learner) return died("the learner");
    if (exit->pid == replay) return died("the replay server");
    // An actor keeps no state, so another gives the same blocks.
    Actor actor = actors.extract(exit->pid).mapped();
    if (++actor.restarts > kRestartsPerActor)
      return died("an actor, after being replaced several times,");
    ABSL_RETURN_IF_ERROR(start(actor));
  }
  return absl::CancelledError(
      absl::StrCat("interrupted; ", arguments.out.string(), " holds no result"));
}

absl::Status Train(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(const Settings settings, arguments.settings.Load());
  const fs::path& out = arguments.out;
  const bool existed = fs::exists(out);
  ABSL_RETURN_IF_ERROR(MakeOutputFolder(out));
  // Of two runs that find the folder empty, only one can make this.
  if (!fs::create_directory(out / "logs")) return BadInput("another run is using ", out.string());

  ABSL_ASSIGN_OR_RETURN(const int status, Supervise(arguments, settings));
  if (status == 0) return absl::OkStatus();
  if (status != kExitBadInput) return absl::InternalError("");
  // A run that was refused leaves nothing in the way of the next try.
  fs::remove_all(out / "logs");
  if (!existed && fs::is_empty(out)) fs::remove(out);
  return BadInput("");
}

}  // namespace

ProgramBody DeclareTrain(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("prices", arguments->prices, "The price file")->required()->type_name("FILE");
  command.add_option("--out", arguments->out, "The run folder to make")
      ->required()
      ->type_name("RUN");
  arguments->settings.AddTrainingFlags(command);
  arguments->settings.AddTo(command);
  return [arguments] { return Train(*arguments); };
}

}  // namespace apex
