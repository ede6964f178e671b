#include "common/rpc/metrics.h"

#include <prometheus/exposer.h>
#include <prometheus/registry.h>

#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_replace.h"

namespace apex {
namespace {

const std::shared_ptr<prometheus::Registry>& Registry() {
  static const absl::NoDestructor kRegistry(std::make_shared<prometheus::Registry>());
  return *kRegistry;
}

prometheus::Family<Gauge>& GaugeFamily(const std::string& name, const std::string& help) {
  return prometheus::BuildGauge().Name(name).Help(help).Register(*Registry());
}

// The health pages have no series to show.
std::weak_ptr<prometheus::Collectable> NoSeries() { return {}; }

}  // namespace

Counter& CounterNamed(const std::string& name, const std::string& help, const Labels& labels) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(*Registry()).Add(labels);
}

Gauge& GaugeNamed(const std::string& name, const std::string& help, const Labels& labels) {
  return GaugeFamily(name, help).Add(labels);
}

void DropGauge(const std::string& name, const std::string& help, Gauge& gauge) {
  GaugeFamily(name, help).Remove(&gauge);
}

Counter& BusySeconds(const std::string& stage) {
  return CounterNamed("apex_busy_seconds_total", "Time that a stage's threads worked.",
                      {{"stage", stage}});
}

Counter& WaitSeconds(const std::string& stage, const std::string& on) {
  return CounterNamed("apex_wait_seconds_total", "Time that a stage's threads waited on another.",
                      {{"stage", stage}, {"on", on}});
}

void Stopwatch::Lap(Counter& seconds) {
  const auto now = std::chrono::steady_clock::now();
  seconds.Increment(std::chrono::duration<double>(now - std::exchange(last_, now)).count());
}

absl::StatusOr<std::unique_ptr<MetricsServer>> MetricsServer::Start(const std::string& address) {
  std::vector<std::string> tries = {absl::StrReplaceAll(address, {{"localhost", "127.0.0.1"}})};
  // Every address means those of IPv6 too, as it does for gRPC, unless the machine has no IPv6.
  if (address.starts_with("0.0.0.0:") || address.starts_with("[::]:")) {
    tries.insert(tries.begin(), "+" + address.substr(address.rfind(':') + 1));
  }
  for (const std::string& each : tries) {
    try {
      return std::make_unique<MetricsServer>(each);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next may work.
    }
  }
  return absl::FailedPreconditionError("cannot serve metrics on " + address + "; is it in use?");
}

MetricsServer::MetricsServer(const std::string& address)
    : exposer_(std::make_unique<prometheus::Exposer>(address, /*num_threads=*/4)) {
  exposer_->RegisterCollectable(Registry());
  exposer_->RegisterCollectable(NoSeries(), "/healthz");
}

MetricsServer::~MetricsServer() = default;

void MetricsServer::SetReady() { exposer_->RegisterCollectable(NoSeries(), "/readyz"); }

}  // namespace apex
