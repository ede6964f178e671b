// This process's Prometheus series. docs/monitoring.md lists them. All of it is thread-safe.
#pragma once

#include <prometheus/counter.h>
#include <prometheus/gauge.h>

#include <chrono>
#include <map>
#include <memory>
#include <string>

#include "common/status.h"

namespace prometheus {
class Exposer;
}

namespace apex {

using prometheus::Counter;
using prometheus::Gauge;
using Labels = std::map<std::string, std::string>;

// The series with this name and these labels, which starts at 0 and lives as long as the process.
Counter& CounterNamed(const std::string& name, const std::string& help, const Labels& labels = {});
Gauge& GaugeNamed(const std::string& name, const std::string& help, const Labels& labels = {});

// Takes a gauge's series away.
void DropGauge(const std::string& name, const std::string& help, Gauge& gauge);

// A stage is a role's working threads: "learner", "replay" or "actor".
Counter& BusySeconds(const std::string& stage);
Counter& WaitSeconds(const std::string& stage, const std::string& on);

// Measures one thread's time in laps, and adds each lap to a counter.
class Stopwatch {
 public:
  // Adds the time since the last lap.
  void Lap(Counter& seconds);

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

// Serves /metrics and /healthz, and /readyz once it is told to.
class MetricsServer {
 public:
  static absl::StatusOr<std::unique_ptr<MetricsServer>> Start(const std::string& address);
  explicit MetricsServer(const std::string& address);
  ~MetricsServer();

  void SetReady();

 private:
  std::unique_ptr<prometheus::Exposer> exposer_;
};

}  // namespace apex
