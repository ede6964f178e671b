#include "replay_server/group_replay.h"

#include <algorithm>
#include <cmath>

#include "common/packed.h"

namespace apex {
namespace {

absl::StatusOr<std::vector<float>> UnpackErrors(std::string_view bytes, int64_t count) {
  ABSL_ASSIGN_OR_RETURN(std::vector<float> errors, Unpack<float>(bytes, count));
  if (std::ranges::all_of(errors, [](float error) { return error >= 0 && std::isfinite(error); })) {
    return errors;
  }
  return absl::InvalidArgumentError("a TD error is negative, infinite or not a number");
}

// One agent's part of an array that holds equally many values for each.
template <typename Array>
auto PartOf(Array& values, size_t agent, size_t agents) {
  const size_t each = values.size() / agents;
  return std::span(values).subspan(agent * each, each);
}

}  // namespace

Inbox::Inbox(const Settings& settings, int agents)
    : schedule_(settings), agents_(agents), batch_size_(settings.train_batch_size) {}

absl::Status Inbox::Add(const proto::Block& block) {
  if (block.number() < 0 || block.number() >= schedule_.BlocksBefore(round_ + schedule_.lag())) {
    return absl::OutOfRangeError(
        absl::StrCat("block ", block.number(), " is not due in round ", round_));
  }
  if (block.number() < first_missing_block_) return absl::OkStatus();
  const int64_t count = agents_ * schedule_.block_size();
  BlockInput input{{}, {}, block.report()};
  ABSL_ASSIGN_OR_RETURN(input.transitions, Unpack<Transition>(block.transitions(), count));
  ABSL_ASSIGN_OR_RETURN(input.td_errors, UnpackErrors(block.td_errors(), count));
  blocks_.try_emplace(block.number(), std::move(input));
  while (blocks_.contains(first_missing_block_)) ++first_missing_block_;
  return absl::OkStatus();
}

absl::Status Inbox::Add(const proto::Priorities& priorities) {
  const int round = priorities.round();
  if (round < 0 || round >= round_) {
    return absl::OutOfRangeError(absl::StrCat("round ", round, " has not been drawn"));
  }
  if (round < round_ - schedule_.lag()) return absl::OkStatus();
  ABSL_ASSIGN_OR_RETURN(
      std::vector<float> errors,
      UnpackErrors(priorities.td_errors(), agents_ * schedule_.UpdatesIn(round) * batch_size_));
  td_errors_.try_emplace(round, std::move(errors));
  return absl::OkStatus();
}

bool Inbox::Ready() const {
  return first_missing_block_ >= schedule_.BlocksBefore(round_ + 1) &&
         (round_ < schedule_.lag() || td_errors_.contains(round_ - schedule_.lag()));
}

RoundInput Inbox::Take() {
  RoundInput input;
  input.round = round_++;
  if (const auto errors = td_errors_.extract(input.round - schedule_.lag())) {
    input.td_errors = std::move(errors.mapped());
  }
  while (!blocks_.empty() && blocks_.begin()->first < schedule_.BlocksBefore(round_)) {
    input.blocks.push_back(std::move(blocks_.extract(blocks_.begin()).mapped()));
  }
  return input;
}

GroupTables::GroupTables(const Settings& settings, std::vector<int> agents)
    : settings_(settings), schedule_(settings), agents_(std::move(agents)) {
  const int64_t ever_inserted = schedule_.BlocksBefore(schedule_.rounds()) * schedule_.block_size();
  const auto capacity =
      static_cast<int>(std::min<int64_t>(settings.replay_capacity, ever_inserted));
  const double alpha = settings.replay_sampling == Sampling::kUniform ? 0 : settings.replay_alpha;
  tables_.reserve(agents_.size());
  while (tables_.size() < agents_.size()) {
    tables_.emplace_back(capacity, alpha, settings.replay_priority_floor);
  }
}

proto::Batches GroupTables::Play(const RoundInput& input) {
  const size_t agents = agents_.size();
  const size_t count = agents * schedule_.UpdatesIn(input.round) * settings_.train_batch_size;
  const double ramp = std::min(1.0, 2.0 * input.round / schedule_.rounds());
  const double beta = std::lerp(settings_.replay_beta,
                                std::max(settings_.replay_beta, settings_.replay_final_beta), ramp);
  std::vector<int64_t> ids(count);
  std::vector<Transition> transitions(count);
  std::vector<float> weights(count);
  for (size_t agent = 0; agent < agents; ++agent) {
    const auto part = [&](auto& values) { return PartOf(values, agent, agents); };
    ReplayTable& table = tables_[agent];
    if (!input.td_errors.empty()) table.Update(part(drawn_.front()), part(input.td_errors));
    for (const BlockInput& block : input.blocks) {
      table.Insert(part(block.transitions), part(block.td_errors));
    }
    table.Sample(settings_.train_batch_size, beta,
                 Random(Purpose::kSampling, {settings_.train_seed, agents_[agent], input.round}),
                 {part(ids), part(transitions), part(weights)});
  }
  if (!input.td_errors.empty()) drawn_.pop_front();
  drawn_.push_back(std::move(ids));

  proto::Batches batches;
  batches.set_round(input.round);
  batches.set_transitions(Pack(transitions));
  batches.set_weights(Pack(weights));
  for (const BlockInput& block : input.blocks) *batches.add_reports() = block.report;
  return batches;
}

}  // namespace apex
