#include "common/log.h"

#include <glog/logging.h>

#include <atomic>
#include <fstream>
#include <iostream>

#include "absl/base/no_destructor.h"
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log_sink.h"
#include "absl/log/log_sink_registry.h"
#include "common/text.h"

namespace apex {
namespace {

std::atomic<bool> logs_to_file = false;

void Write(google::LogSeverity severity, std::string_view message, std::source_location where) {
  google::LogMessage(where.file_name(), static_cast<int>(where.line()), severity).stream()
      << message;
}

// gRPC and Protobuf log through Abseil, which prints their fatal errors and aborts by itself.
class AbseilToGlog : public absl::LogSink {
 public:
  void Send(const absl::LogEntry& entry) override {
    const auto severity = std::min(entry.log_severity(), absl::LogSeverity::kError);
    google::LogMessage(std::string(entry.source_basename()).c_str(), entry.source_line(),
                       static_cast<google::LogSeverity>(severity))
            .stream()
        << entry.text_message();
  }
};

}  // namespace

void StartLogging(const char* program) {
  google::InitGoogleLogging(program);
  // Unless it is told otherwise, glog makes a file in /tmp for each severity.
  for (int level = 0; level < google::NUM_SEVERITIES; ++level) {
    google::SetLogDestination(static_cast<google::LogSeverity>(level), "");
  }
  google::SetLogSymlink(google::GLOG_INFO, "");
  google::SetStderrLogging(google::GLOG_INFO);
  FLAGS_timestamp_in_logfile_name = FLAGS_log_file_header = false;
  FLAGS_logbuflevel = -1;  // Each line is written at once, so a killed process loses none.

  static absl::NoDestructor<AbseilToGlog> libraries;
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  absl::AddLogSink(libraries.get());
}

absl::Status LogToFile(const std::filesystem::path& file) {
  // glog has no way to tell its caller that it cannot open the file.
  if (!std::ofstream(file, std::ios::app))
    return absl::InternalError("cannot write " + file.string());
  google::SetLogDestination(google::GLOG_INFO, file.c_str());
  google::SetStderrLogging(google::GLOG_FATAL);
  logs_to_file = true;
  return absl::OkStatus();
}

void Log(std::string_view message, std::source_location where) {
  Write(google::GLOG_INFO, message, where);
}

void Warn(std::string_view message, std::source_location where) {
  if (logs_to_file) Write(google::GLOG_WARNING, message, where);
  std::cerr << absl::StrCat("warning: ", Printable(message), "\n");
}

void LogFatal(std::string_view message, std::source_location where) {
  google::LogMessageFatal(where.file_name(), static_cast<int>(where.line())).stream() << message;
}

}  // namespace apex
