#include "learner/coordinator/progress.h"

#include <unistd.h>

#include <indicators/progress_bar.hpp>
#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "common/log.h"

namespace apex {

Progress::Progress(int64_t goal)
    : goal_(goal),
      start_(absl::Now()),
      ratio_(GaugeNamed("apex_learner_progress_ratio", "The share of the run's updates done.")) {
  if (isatty(STDERR_FILENO) == 0) return;
  namespace option = indicators::option;
  bar_ = std::make_unique<indicators::ProgressBar>(
      option::BarWidth{24}, option::PrefixText{"Training "}, option::Stream{std::cerr});
}

Progress::~Progress() = default;

void Progress::Add(int64_t samples, bool fresh) {
  samples_ += samples;
  const double share = static_cast<double>(samples_) / static_cast<double>(goal_);
  ratio_.Set(share);
  if (!fresh || samples <= 0) return;
  fresh_ += samples;

  const int percent = static_cast<int>(100 * share);
  const int before = std::exchange(shown_, percent);
  if (percent == before) return;
  const double speed = static_cast<double>(fresh_) / absl::ToDoubleSeconds(absl::Now() - start_);
  const std::string text =
      absl::StrFormat("%3d%%, %.0fk samples/s, %.0f s left", percent, speed / 1e3,
                      static_cast<double>(goal_ - samples_) / speed);
  if (percent / 10 != before / 10) {
    Log(text);
    if (!bar_) std::cerr << "Training " + text + "\n";
  }
  if (bar_) {
    bar_->set_option(indicators::option::PostfixText{text});
    bar_->set_progress(percent);
  }
}

}  // namespace apex
