#include "common/rpc.h"

#include <arpa/inet.h>

#include <chrono>

#include "absl/strings/numbers.h"

namespace apex {
namespace {

constexpr int kUnlimited = -1;
constexpr std::chrono::seconds kPeerPatience(120);

bool IsLoopback(const std::string& host) {
  in_addr ip{};
  return host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &ip) == 1 && ntohl(ip.s_addr) >> 24 == IN_LOOPBACKNET);
}

}  // namespace

absl::Status CheckListenAddress(const std::string& address) {
  if (address.starts_with("unix:")) return absl::OkStatus();
  const size_t colon = address.rfind(':');
  int port = 0;
  if (colon == std::string::npos || !absl::SimpleAtoi(address.substr(colon + 1), &port) ||
      port < 1 || port > 65535) {
    return BadInput("--listen takes unix:PATH or HOST:PORT, not ", address);
  }
  if (!IsLoopback(address.substr(0, colon))) {
    return BadInput("refusing to listen on ", address, ": other machines could reach it, and ",
                    "there is no mutual TLS to keep them out. Use 127.0.0.1:", port,
                    " or unix:PATH");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<grpc::Server>> Serve(const std::string& address,
                                                    grpc::Service& service) {
  ABSL_RETURN_IF_ERROR(CheckListenAddress(address));
  grpc::ServerBuilder builder;
  builder.AddListeningPort(address, grpc::InsecureServerCredentials());
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // Or two servers share a port.
  builder.SetMaxReceiveMessageSize(kUnlimited);
  builder.RegisterService(&service);
  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (!server) {
    return absl::UnavailableError(absl::StrCat("cannot listen on ", address, "; is it in use?"));
  }
  return server;
}

void StopServing(grpc::Server& server) {
  server.Shutdown(std::chrono::system_clock::now() + std::chrono::seconds(1));
}

absl::StatusOr<std::shared_ptr<grpc::Channel>> Connect(const std::string& address,
                                                       std::string_view peer) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kUnlimited);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 100);
  std::shared_ptr<grpc::Channel> channel =
      grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
  if (!channel->WaitForConnected(std::chrono::system_clock::now() + kPeerPatience)) {
    return absl::UnavailableError(absl::StrCat("no ", peer, " answered at ", address, " within ",
                                               kPeerPatience.count(), " s"));
  }
  return channel;
}

grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())};
}

absl::Status FromGrpc(const grpc::Status& status, std::string_view peer) {
  if (status.ok()) return absl::OkStatus();
  const auto code = static_cast<absl::StatusCode>(status.error_code());
  return {code == absl::StatusCode::kInvalidArgument ? absl::StatusCode::kInternal : code,
          absl::StrCat("the ", peer, ": ", status.error_message())};
}

}  // namespace apex
