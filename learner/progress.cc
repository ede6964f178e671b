#include "learner/progress.h"

#include <unistd.h>

#include <indicators/progress_bar.hpp>
#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "common/epsilon.h"
#include "common/log.h"
#include "common/transition.h"

namespace apex {

Progress::Progress(const Settings& settings, int agents)
    : goal_(int64_t{agents} * settings.train_updates * settings.train_batch_size),
      start_(absl::Now()),
      actors_(settings.train_actors) {
  // A short run may give a slot no work, and so no report.
  for (int slot = 0; slot < settings.train_actors; ++slot)
    actors_[slot].epsilon = ActorEpsilon(slot, settings);
  if (isatty(STDERR_FILENO) == 0) return;
  namespace option = indicators::option;
  bar_ = std::make_unique<indicators::ProgressBar>(
      option::BarWidth{24}, option::PrefixText{"Training "}, option::Stream{std::cerr});
}

Progress::~Progress() = default;

void Progress::AddRound(const proto::Batches& batches) {
  const absl::MutexLock lock(mutex_);
  samples_ += std::ssize(batches.transitions()) / static_cast<int>(sizeof(Transition));
  for (const proto::ActorReport& report : batches.reports()) {
    if (report.slot() < 0 || report.slot() >= std::ssize(actors_)) continue;
    ActorTotals& totals = actors_[report.slot()];
    totals = {report.epsilon(), totals.transitions + report.transitions(),
              totals.random_actions + report.random_actions()};
  }

  const double share = static_cast<double>(samples_) / static_cast<double>(goal_);
  const int percent = static_cast<int>(100 * share);
  const int before = std::exchange(shown_, percent);
  if (percent == before) return;
  const double seconds = absl::ToDoubleSeconds(absl::Now() - start_);
  const std::string text =
      absl::StrFormat("%3d%%, %.0fk samples/s, %.0f s left", percent,
                      static_cast<double>(samples_) / seconds / 1e3, seconds * (1 / share - 1));
  if (percent / 10 != before / 10) {
    ABSL_LOG(INFO) << text;
    if (!bar_) std::cerr << "Training " + text + "\n";
  }
  if (bar_) {
    bar_->set_option(indicators::option::PostfixText{text});
    bar_->set_progress(percent);
  }
}

void Progress::Report(Json& summary) {
  const absl::MutexLock lock(mutex_);
  int64_t transitions = 0;
  for (const ActorTotals& actor : actors_) {
    transitions += actor.transitions;
    summary["actors"].push_back({{"epsilon", actor.epsilon},
                                 {"transitions", actor.transitions},
                                 {"random_actions", actor.random_actions}});
  }
  summary["training"]["learned_samples"] = samples_;
  summary["training"]["transitions"] = transitions;
}

}  // namespace apex
