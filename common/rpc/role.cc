#include "common/rpc/role.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <malloc.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <iostream>

#include "absl/base/no_destructor.h"
#include "absl/log/log_sink_registry.h"
#include "absl/strings/match.h"
#include "common/identity.h"
#include "common/log.h"
#include "common/storage/files.h"

namespace apex {
namespace {

constexpr int kUnlimited = -1;

// Both ends ping, so that each notices a peer that hangs or a link that is cut.
std::vector<std::pair<const char*, int>> PingArguments(double patience) {
  const auto half = static_cast<int>(1000 * HangSeconds(patience) / 2);
  return {{GRPC_ARG_KEEPALIVE_TIME_MS, half},         {GRPC_ARG_KEEPALIVE_TIMEOUT_MS, half},
          {"grpc.http2.ping_timeout_ms", half},       {GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1},
          {GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0}, {GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0}};
}

// When gRPC cannot start a thread, it says so in its log and then waits for that thread for ever.
class ThreadWatch : public absl::LogSink {
 public:
  ThreadWatch() { absl::AddLogSink(this); }

  void Send(const absl::LogEntry& entry) override {
    if (!absl::StrContains(entry.text_message(), "pthread_create failed")) return;
    std::cerr << absl::StrCat("error: ", kTooFewThreads, "\n");
    _exit(1);
  }
};

absl::StatusOr<std::string> ReadPem(const std::filesystem::path& path) {
  ABSL_ASSIGN_OR_RETURN(std::string text, Within("--tls", ReadFile(path, size_t{1} << 20)));
  if (text.find("-----BEGIN ") != std::string::npos) return text;
  return BadInput(path.string(), " is not a PEM file; make the files with `apex certs`");
}

}  // namespace

absl::StatusOr<Role> Role::Start(const std::string& name, const RoleOptions& options) {
  const bool tls = !options.tls.empty();
  if (!options.listen.empty() && !options.listen.starts_with("unix:")) {
    ABSL_RETURN_IF_ERROR(CheckPort("--listen", options.listen, tls).status());
    if (!tls) Warn("without --tls, any user of this machine can reach " + options.listen);
  }
  ABSL_RETURN_IF_ERROR(CheckAddress("--listen", options.listen));
  static const absl::NoDestructor<ThreadWatch> kThreadWatch;
  if (!options.metrics.empty()) {
    ABSL_RETURN_IF_ERROR(CheckPort("--metrics", options.metrics, tls).status());
  }
  // A container's first process gets no signal that it does not handle.
  if (getpid() == 1) {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int n) { _exit(128 + n); });
  }
  std::signal(SIGPIPE, SIG_IGN);
  // A round's messages take megabytes, which would otherwise come fresh from the system each time.
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);

  Role role;
  role.options_ = options;
  role.server_credentials_ = grpc::InsecureServerCredentials();
  role.channel_credentials_ = grpc::InsecureChannelCredentials();
  if (tls) {
    ABSL_ASSIGN_OR_RETURN(const std::string authority, ReadPem(options.tls / kAuthorityFile));
    ABSL_ASSIGN_OR_RETURN(const std::string certificate, ReadPem(options.tls / kCertificateFile));
    ABSL_ASSIGN_OR_RETURN(const std::string key, ReadPem(options.tls / kKeyFile));
    grpc::SslServerCredentialsOptions server(
        GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
    server.pem_root_certs = authority;
    server.pem_key_cert_pairs.push_back({key, certificate});
    role.server_credentials_ = grpc::SslServerCredentials(server);
    role.channel_credentials_ = grpc::SslCredentials({authority, key, certificate});
  }
  GaugeNamed("apex_build_info", "Always 1.",
             {{"role", name}, {"version", kVersion}, {"build", kBuild}})
      .Set(1);
  if (!options.metrics.empty()) {
    ABSL_ASSIGN_OR_RETURN(role.metrics_, MetricsServer::Start(options.metrics));
  }
  return role;
}

absl::StatusOr<std::unique_ptr<grpc::Server>> Role::Serve(
    const std::vector<grpc::Service*>& services) const {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  builder.AddListeningPort(options_.listen, server_credentials_);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // Or two servers share a port.
  for (const auto& [name, value] : PingArguments(patience())) {
    builder.AddChannelArgument(name, value);
  }
  builder.SetMaxReceiveMessageSize(kUnlimited);
  for (grpc::Service* service : services) builder.RegisterService(service);
  std::unique_ptr<grpc::Server> server =
      IsSocketInUse(options_.listen) ? nullptr : builder.BuildAndStart();
  if (server) return server;
  return absl::FailedPreconditionError(
      absl::StrCat("cannot listen on ", options_.listen, "; is it in use",
                   options_.tls.empty() ? "?" : ", or do the --tls files not belong together?"));
}

absl::StatusOr<std::shared_ptr<grpc::Channel>> Role::Connect(const std::string& address,
                                                             std::string_view peer,
                                                             const std::stop_token& stop,
                                                             int ticks) const {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kUnlimited);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 100);
  for (const auto& [name, value] : PingArguments(patience())) arguments.SetInt(name, value);
  if (!options_.tls.empty()) arguments.SetSslTargetNameOverride(kCertificateName);

  if (ticks == 0) ticks = patience_ticks();
  std::shared_ptr<grpc::Channel> channel;
  for (int tick = 0; tick < ticks; ++tick) {
    if (stop.stop_requested()) return absl::CancelledError();
    // A failed channel is slow to resolve its peer's name again, so a new channel replaces it. A
    // channel that hangs in a handshake is replaced too, after a longer wait.
    const int every = channel && channel->GetState(false) == GRPC_CHANNEL_CONNECTING ? 32 : 4;
    if (tick % every == 0) {
      channel = grpc::CreateCustomChannel(address, channel_credentials_, arguments);
    }
    if (channel->WaitForConnected(std::chrono::system_clock::now() +
                                  absl::ToChronoMilliseconds(kTick))) {
      return channel;
    }
  }
  return absl::NotFoundError(absl::StrCat("no ", peer, " answered at ", address, " within ",
                                          absl::ToDoubleSeconds(ticks * kTick),
                                          " s. If it is running, check that both have the same "
                                          "--tls files, or none"));
}

void Role::SetReady() {
  if (!std::exchange(ready_, true) && metrics_) metrics_->SetReady();
}

absl::Status Outcome(const RoleOptions& options, const absl::Status& status) {
  if (!options.succeed_when_dismissed || !IsDismissal(status)) return status;
  Warn(status.message());
  return absl::OkStatus();
}

}  // namespace apex
