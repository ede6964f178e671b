// The log, which glog writes. LibTorch's headers redefine glog's macros without a warning, so only
// log.cc includes glog, and everything else calls these functions.
#pragma once

#include <filesystem>
#include <source_location>
#include <string_view>

#include "common/status.h"

namespace apex {

// Sends the log to standard error, together with the messages of gRPC and Protobuf.
void StartLogging(const char* program);

// From now on the log is appended to `file`, and no longer goes to standard error.
absl::Status LogToFile(const std::filesystem::path& file);

void Log(std::string_view message, std::source_location where = std::source_location::current());

// Tells the user on standard error, and also the log if that is a file.
void Warn(std::string_view message, std::source_location where = std::source_location::current());

// Logs the message and aborts the process.
[[noreturn]] void LogFatal(std::string_view message,
                           std::source_location where = std::source_location::current());

}  // namespace apex
