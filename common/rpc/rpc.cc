#include "common/rpc/rpc.h"

#include <chrono>
#include <mutex>

#include "absl/time/clock.h"
#include "common/identity.h"
#include "common/log.h"
#include "common/machine.h"

namespace apex {
namespace {

constexpr const char* kBuildKey = "apex-build";
constexpr const char* kLibraryKey = "apex-library-";  // Its name follows.
constexpr const char* kProcessKey = "apex-process";
constexpr const char* kProcessorKey = "apex-processor";
constexpr std::string_view kFailed = "the run failed: ";

std::string Said(const grpc::ServerContext& context, const std::string& key) {
  const auto found = context.client_metadata().find(key);
  if (found == context.client_metadata().end()) return "";
  return {found->second.begin(), found->second.end()};
}

}  // namespace

Call::Call(const std::stop_token& stop) : cancel_(stop, [this] { TryCancel(); }) {
  AddMetadata(kBuildKey, kBuild);
  for (const auto& [name, version] : LoadedLibraries()) AddMetadata(kLibraryKey + name, version);
  AddMetadata(kProcessKey, ThisProcess());
  AddMetadata(kProcessorKey, ProcessorKind());
}

absl::Status CheckCaller(const grpc::ServerContext& context) {
  if (const std::string build = Said(context, kBuildKey); build != kBuild) {
    return absl::FailedPreconditionError(
        absl::StrCat("it is of build ", kBuild, ", and its caller of ",
                     build.empty() ? "none" : build, "; run one build in every role"));
  }
  for (const auto& [name, version] : LoadedLibraries()) {
    const std::string theirs = Said(context, kLibraryKey + name);
    if (theirs.empty() || theirs == version) continue;
    return absl::FailedPreconditionError(
        absl::StrCat("it has ", name, " ", version, ", and its caller ", theirs,
                     "; install the same libraries on every machine"));
  }
  if (const std::string kind = Said(context, kProcessorKey); kind != ProcessorKind()) {
    static std::once_flag once;
    std::call_once(once, [&] {
      Warn(absl::StrCat("a peer runs on ", kind, " and this process on ", ProcessorKind(),
                        ", so the model's bytes may not repeat"));
    });
  }
  return absl::OkStatus();
}

const std::string& ThisProcess() {
  static const std::string kName = absl::StrCat(absl::Hex(UniqueNumber()));
  return kName;
}

std::string CallingProcess(const grpc::ServerContext& context) {
  return Said(context, kProcessKey);
}

void StopServing(grpc::Server& server) {
  server.Shutdown(std::chrono::system_clock::now() + std::chrono::milliseconds(500));
}

grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())};
}

absl::Status FromGrpc(const grpc::Status& status, std::string_view peer) {
  switch (status.error_code()) {
    case grpc::OK:
      return absl::OkStatus();
    case grpc::UNAVAILABLE:
    case grpc::CANCELLED:
    case grpc::DEADLINE_EXCEEDED:
    case grpc::INTERNAL:
    case grpc::UNKNOWN:
      return absl::UnavailableError(absl::StrCat("lost the ", peer, ": ", status.error_message()));
    default:
      return absl::FailedPreconditionError(
          absl::StrCat("the ", peer, " refused: ", status.error_message()));
  }
}

absl::Status BrokenOff(const grpc::Status& status, std::string_view peer) {
  return FromGrpc(status.ok() ? grpc::Status(grpc::UNAVAILABLE, "it hung up") : status, peer);
}

absl::Status Retries::After(const absl::Status& failure) {
  constexpr int kMostInARow = 25;
  if (!absl::IsUnavailable(failure)) return failure;
  if (++failures_ > kMostInARow) {
    return absl::AbortedError(absl::StrCat(failure.message(), "; that was ", failures_,
                                           " times in a row, with no progress"));
  }
  Log(absl::StrCat(failure.message(), "; trying again"));
  absl::SleepFor(failures_ * absl::Milliseconds(10));
  return absl::OkStatus();
}

proto::Ending EndingOf(const absl::Status& status) {
  proto::Ending ending;
  if (status.ok()) return ending;
  ending.set_error(
      absl::StrCat(status.message().starts_with(kFailed) ? "" : kFailed, status.message()));
  ending.set_bad_input(absl::IsInvalidArgument(status));
  return ending;
}

absl::Status StatusOf(const proto::Ending& ending) {
  if (ending.error().empty()) return absl::OkStatus();
  return ending.bad_input() ? BadInput(ending.error()) : absl::AbortedError(ending.error());
}

bool IsDismissal(const absl::Status& status) {
  return absl::IsInvalidArgument(status) && status.message().starts_with(kFailed);
}

}  // namespace apex
