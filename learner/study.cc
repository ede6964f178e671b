#include "learner/study.h"

#include <unistd.h>

#include "absl/strings/str_format.h"
#include "common/schedule.h"
#include "learner/group_queue.h"
#include "market/reader/price_file.h"
#include "model/ensemble.h"

namespace apex {
namespace {

// A lower bound on what the roles hold at once, if they share this machine.
absl::Status CheckMemory(const Market& market, const Settings& s, size_t walks) {
  const std::vector<Side> sides = SidesOf(s);
  const NetworkShape shape = ShapeOf(s, market.features.Width(), sides.back());
  const auto weights = static_cast<double>(shape.Size());
  double row = shape.inputs;
  for (const int width : shape.hidden) row += width;
  const Schedule schedule(s);
  const double agents = static_cast<double>(walks * sides.size()) * s.ensemble_seeds;
  const double group = std::min<double>(agents, s.train_group_size);
  const double training = std::min(agents, group * UsableCores());
  const double stored = std::min<double>(
      s.replay_capacity,
      static_cast<double>(schedule.BlocksBefore(schedule.rounds()) * schedule.block_size()));
  const double floats =
      training * ((8 + s.train_lag) * weights + 4 * row * s.train_batch_size + 10 * stored +
                  30.0 * schedule.UpdatesIn(0) * s.train_batch_size + 10.0 * s.replay_warm_up) +
      s.train_actors * group * (2 * weights + (row + 24.0 * s.actor_steps) * s.actor_lanes) +
      static_cast<double>(sides.size()) * s.ensemble_seeds * SnapshotsPerSeed(s) *
          (3 * weights + 64 * row);
  const double memory =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (floats * sizeof(float) <= memory) return absl::OkStatus();
  return BadInput(
      absl::StrFormat("these settings need at least %.0f GiB of memory, and this machine has %.0f; "
                      "lower network.hidden, "
                      "train.group_size, train.batch_size, ensemble.seeds or replay.capacity",
                      floats * sizeof(float) / 0x1p30, memory / 0x1p30));
}

}  // namespace

absl::StatusOr<Study> PrepareStudy(const std::filesystem::path& prices, Settings settings) {
  Study study;
  study.prices = prices;
  ABSL_ASSIGN_OR_RETURN(Bars file, ReadBars(prices, settings));
  ABSL_ASSIGN_OR_RETURN(study.market, MakeMarket(std::move(file), settings));
  Market& market = study.market;
  ABSL_ASSIGN_OR_RETURN(study.walks, PlanWalks(market.bars, market.features.first_row, settings));
  if (settings.train_refit)
    study.walks.push_back(RefitWalk(market.bars, study.walks.back(), settings));
  ABSL_RETURN_IF_ERROR(CheckMemory(market, settings, study.walks.size()));

  const Span before_test{study.walks.front().train.begin, study.walks.front().validation.end};
  for (const Walk& walk : study.walks) {
    for (const Span span : {Span{walk.train.begin, walk.validation.end}, walk.test}) {
      if (span.size() == 0) continue;
      ABSL_RETURN_IF_ERROR(CheckFaults(market.bars, span, market.features.first_row));
      ABSL_RETURN_IF_ERROR(CheckTradable(market, span, settings));
    }
  }
  study.fill = SettleFill(market, before_test, settings);
  study.bar_interval = settings.market_style == Style::kSwing
                           ? TypicalInterval(market.bars, before_test)
                           : market.file_interval;

  std::vector<Course> courses;
  for (const Walk& walk : study.walks) {
    ABSL_ASSIGN_OR_RETURN(courses.emplace_back(), FitCourse(market, walk.train, settings));
  }
  study.plan = MakePlan(market, std::move(courses), settings);
  return study;
}

}  // namespace apex
