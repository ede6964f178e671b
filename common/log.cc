#include "common/log.h"

#include <fstream>
#include <iostream>

#include "absl/base/no_destructor.h"
#include "absl/log/globals.h"
#include "absl/log/log_sink.h"
#include "absl/log/log_sink_registry.h"
#include "absl/synchronization/mutex.h"
#include "common/text.h"

namespace apex {
namespace {

class FileSink : public absl::LogSink {
 public:
  bool Open(const std::filesystem::path& path) {
    const absl::MutexLock lock(mutex_);
    file_.open(path, std::ios::app);
    return file_.is_open();
  }

  void Send(const absl::LogEntry& entry) override {
    const absl::MutexLock lock(mutex_);
    file_ << entry.text_message_with_prefix_and_newline() << std::flush;
  }

 private:
  absl::Mutex mutex_;
  std::ofstream file_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

void Warn(std::string_view message) {
  if (absl::StderrThreshold() > absl::LogSeverityAtLeast::kWarning) ABSL_LOG(WARNING) << message;
  std::cerr << absl::StrCat("warning: ", Printable(message), "\n");
}

absl::Status LogToFile(const std::filesystem::path& file) {
  static absl::NoDestructor<FileSink> sink;
  if (!sink->Open(file)) return absl::InternalError("cannot write " + file.string());
  absl::AddLogSink(sink.get());
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  return absl::OkStatus();
}

}  // namespace apex
