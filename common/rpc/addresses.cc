#include "common/rpc/addresses.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

bool IsLoopback(const std::string& host) {
  in_addr ip{};
  return host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &ip) == 1 && ntohl(ip.s_addr) >> 24 == IN_LOOPBACKNET);
}

// gRPC reads an address as a URI, and splits it at commas.
bool CanNameASocket(std::string_view path) {
  return path.size() < sizeof(sockaddr_un::sun_path) &&
         path.find_first_of("%?#,") == std::string_view::npos;
}

absl::StatusOr<fs::path> OwnFolder() {
  fs::path folder = FolderForSockets() / absl::StrCat("apex-user-", geteuid());
  struct stat found{};
  if ((mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) ||
      lstat(folder.c_str(), &found) != 0) {
    return absl::ErrnoToStatus(errno, "cannot make " + folder.string());
  }
  if (S_ISDIR(found.st_mode) && found.st_uid == geteuid() &&
      (found.st_mode & (S_IRWXG | S_IRWXO)) == 0) {
    return folder;
  }
  return BadInput(folder.string(),
                  " is not a folder that only you can enter; remove it, or set TMPDIR");
}

}  // namespace

absl::StatusOr<HostAndPort> CheckPort(const std::string& flag, const std::string& address,
                                      bool tls) {
  const size_t colon = address.rfind(':');
  HostAndPort parts{address.substr(0, colon)};
  if (colon == std::string::npos || !absl::SimpleAtoi(address.substr(colon + 1), &parts.port) ||
      parts.port < 1 || parts.port > 65535) {
    return BadInput(flag, " takes HOST:PORT, not ", address);
  }
  if (tls || IsLoopback(parts.host)) return parts;
  return BadInput("refusing ", flag, " ", address, ": other machines could reach it, which needs ",
                  "mutual TLS. Use 127.0.0.1:", parts.port,
                  ", or give each role --tls DIR with the files from `apex certs --out DIR`");
}

absl::Status CheckAddress(const std::string& flag, const std::string& address) {
  std::string_view path = address;
  if (!absl::ConsumePrefix(&path, "unix:") || CanNameASocket(path)) return absl::OkStatus();
  return BadInput(flag, " ", address, ": a socket's path must have under ",
                  sizeof(sockaddr_un::sun_path), " characters, and none of % ? # or a comma");
}

fs::path FolderForSockets() {
  std::error_code unset;
  const fs::path folder = fs::absolute(fs::temp_directory_path(unset), unset);
  return !unset && CanNameASocket((folder / "apex-user-4294967295/learner").string()) &&
                 folder.string().find(' ') == std::string::npos
             ? folder
             : "/tmp";
}

absl::Status FillInAddress(Server server, const RoleOptions& options, std::string& address) {
  const bool replay = server == Server::kReplay;
  if (!address.empty()) return CheckAddress("the address", address);
  if (!options.tls.empty()) {
    address = replay ? "127.0.0.1:7701" : "127.0.0.1:7702";
    return absl::OkStatus();
  }
  ABSL_ASSIGN_OR_RETURN(const fs::path folder, OwnFolder());
  address = "unix:" + (folder / (replay ? "replay" : "learner")).string();
  return absl::OkStatus();
}

bool IsSocketInUse(const std::string& address) {
  std::string_view path = address;
  if (!absl::ConsumePrefix(&path, "unix:") || !CanNameASocket(path)) return false;
  sockaddr_un name{.sun_family = AF_UNIX, .sun_path = {}};
  path.copy(name.sun_path, path.size());
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  const bool answered = connect(probe, reinterpret_cast<const sockaddr*>(&name), sizeof(name)) == 0;
  close(probe);
  return answered;
}

}  // namespace apex
