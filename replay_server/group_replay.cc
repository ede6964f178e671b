#include "replay_server/group_replay.h"

#include <algorithm>
#include <cmath>

#include "common/machine.h"
#include "common/storage/packed.h"
#include "common/tasks.h"

namespace apex {
namespace {

absl::StatusOr<std::vector<float>> UnpackErrors(std::string_view bytes, int64_t count) {
  ABSL_ASSIGN_OR_RETURN(std::vector<float> errors, Unpack<float>(bytes, count));
  if (std::ranges::all_of(errors, [](float error) { return error >= 0 && std::isfinite(error); })) {
    return errors;
  }
  return absl::InvalidArgumentError("a TD error is negative, infinite or not a number");
}

absl::StatusOr<std::vector<Transition>> UnpackTransitions(std::string_view bytes, int64_t count,
                                                          int rows, int actions) {
  ABSL_ASSIGN_OR_RETURN(std::vector<Transition> transitions, Unpack<Transition>(bytes, count));
  const auto sound = [&](const Transition& t) {
    return 0 <= t.row && t.row <= t.next_row && t.next_row < rows && 0 <= t.action &&
           t.action < actions && 0 <= t.discount && t.discount <= 1 &&
           std::isfinite(t.n_step_return);
  };
  if (std::ranges::all_of(transitions, sound)) return transitions;
  return absl::InvalidArgumentError("a transition has an impossible row, action or number");
}

// One agent's part of an array that holds equally many values for each.
template <typename Array>
auto PartOf(Array& values, size_t agent, size_t agents) {
  const size_t each = values.size() / agents;
  return std::span(values).subspan(agent * each, each);
}

}  // namespace

absl::StatusOr<GroupShape> ShapeOf(const proto::SampleRequest& request) {
  GroupShape shape;
  shape.agents.assign(request.agents().begin(), request.agents().end());
  shape.rows = request.rows();
  shape.actions = request.actions();
  ABSL_RETURN_IF_ERROR(ApplyToml(request.settings(), "the request", shape.settings));
  if (shape.agents.empty() || shape.rows < 1 || shape.actions < 1) {
    return absl::InvalidArgumentError("the group has no agent, row or action");
  }
  const Schedule schedule(shape.settings);
  constexpr double kBytesEach = 40;
  const double bytes =
      kBytesEach * static_cast<double>(shape.agents.size()) *
      (schedule.TableSize() + 2.0 * schedule.UpdatesIn(0) * shape.settings.train_batch_size);
  if (bytes <= UsableMemory()) return shape;
  return absl::ResourceExhaustedError(absl::StrCat(
      "a group's tables need ", std::ceil(bytes / 0x1p20), " MiB, and it has ",
      std::floor(UsableMemory() / 0x1p20), "; lower replay.capacity or train.group_size"));
}

Inbox::Inbox(const GroupShape& shape, int round)
    : schedule_(shape.settings),
      agents_(std::ssize(shape.agents)),
      batch_size_(shape.settings.train_batch_size),
      rows_(shape.rows),
      actions_(shape.actions),
      round_(round),
      first_missing_block_(schedule_.BlocksBefore(round)) {}

absl::Status Inbox::Add(const proto::Block& block) {
  if (block.number() < 0 || block.number() >= schedule_.BlocksBefore(round_ + schedule_.lag())) {
    return absl::OutOfRangeError(
        absl::StrCat("block ", block.number(), " is not due in round ", round_));
  }
  if (block.number() < first_missing_block_) return absl::OkStatus();
  const int64_t count = agents_ * schedule_.block_size();
  BlockInput input{{}, {}, block.report()};
  ABSL_ASSIGN_OR_RETURN(input.transitions,
                        UnpackTransitions(block.transitions(), count, rows_, actions_));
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
  priorities_.try_emplace(round,
                          RoundInput{0, std::move(errors), {}, priorities.wants_checkpoint()});
  return absl::OkStatus();
}

bool Inbox::HasPriorities() const {
  return round_ < schedule_.lag() || priorities_.contains(round_ - schedule_.lag());
}

bool Inbox::Ready() const {
  return first_missing_block_ >= schedule_.BlocksBefore(round_ + 1) && HasPriorities();
}

RoundInput Inbox::Take() {
  RoundInput input;
  if (const auto priorities = priorities_.extract(round_ - schedule_.lag())) {
    input = std::move(priorities.mapped());
  }
  input.round = round_++;
  while (!blocks_.empty() && blocks_.begin()->first < schedule_.BlocksBefore(round_)) {
    input.blocks.push_back(std::move(blocks_.extract(blocks_.begin()).mapped()));
  }
  return input;
}

GroupTables::GroupTables(GroupShape shape) : shape_(std::move(shape)), schedule_(shape_.settings) {
  const Settings& settings = shape_.settings;
  const double alpha = settings.replay_sampling == Sampling::kUniform ? 0 : settings.replay_alpha;
  tables_.reserve(shape_.agents.size());
  while (tables_.size() < shape_.agents.size()) {
    tables_.emplace_back(schedule_.TableSize(), alpha, settings.replay_priority_floor);
  }
}

size_t GroupTables::SamplesIn(int round) const {
  return tables_.size() * schedule_.UpdatesIn(round) * shape_.settings.train_batch_size;
}

double GroupTables::Size() const {
  return static_cast<double>(tables_.size()) * tables_.front().size();
}

double GroupTables::TotalPriority() const {
  double total = 0;
  for (const ReplayTable& table : tables_) total += table.TotalPriority();
  return total;
}

proto::ReplayCheckpoint GroupTables::Checkpoint(int round) const {
  proto::ReplayCheckpoint checkpoint;
  checkpoint.set_round(round);
  for (const ReplayTable& table : tables_) {
    proto::TableCheckpoint& part = *checkpoint.add_tables();
    part.set_transitions(Pack(table.transitions()));
    part.set_priorities(Pack(table.Priorities()));
  }
  for (const std::vector<int64_t>& ids : drawn_) checkpoint.add_drawn(Pack(ids));
  return checkpoint;
}

absl::Status GroupTables::Restore(const proto::ReplayCheckpoint& checkpoint) {
  const int round = checkpoint.round();
  if (round < schedule_.lag() || round >= schedule_.rounds() ||
      checkpoint.tables_size() != std::ssize(tables_) ||
      checkpoint.drawn_size() != schedule_.lag()) {
    return absl::InvalidArgumentError("the checkpoint does not fit its group");
  }
  const int64_t inserted = schedule_.BlocksBefore(round) * schedule_.block_size();
  const int64_t size = std::min<int64_t>(inserted, schedule_.TableSize());
  for (int agent = 0; agent < checkpoint.tables_size(); ++agent) {
    const proto::TableCheckpoint& part = checkpoint.tables(agent);
    ABSL_ASSIGN_OR_RETURN(const auto transitions,
                          UnpackTransitions(part.transitions(), size, shape_.rows, shape_.actions));
    ABSL_ASSIGN_OR_RETURN(const auto priorities, UnpackErrors(part.priorities(), size));
    if (std::ranges::min(priorities) == 0) return absl::InvalidArgumentError("a priority is 0");
    tables_[agent].Restore(inserted, transitions, priorities);
  }
  for (int i = 0; i < checkpoint.drawn_size(); ++i) {
    ABSL_ASSIGN_OR_RETURN(
        drawn_.emplace_back(),
        Unpack<int64_t>(checkpoint.drawn(i), SamplesIn(round - schedule_.lag() + i)));
    if (std::ranges::max(drawn_.back()) >= inserted) {
      return absl::InvalidArgumentError("a sample's id is yet to be given out");
    }
  }
  return absl::OkStatus();
}

proto::Batches GroupTables::Play(const RoundInput& input) {
  proto::Batches batches;
  constexpr double kBytesEach = sizeof(Transition) + sizeof(float);
  if (input.wants_checkpoint &&
      (Size() + static_cast<double>((1 + drawn_.size()) * SamplesIn(0))) * kBytesEach <=
          kLargestCheckpoint) {
    *batches.mutable_checkpoint() = Checkpoint(input.round);
  }
  const Settings& settings = shape_.settings;
  const size_t agents = tables_.size();
  const size_t count = SamplesIn(input.round);
  const double ramp = std::min(1.0, 2.0 * input.round / schedule_.rounds());
  const double beta = std::lerp(settings.replay_beta,
                                std::max(settings.replay_beta, settings.replay_final_beta), ramp);
  std::vector<int64_t> ids(count);
  std::vector<Transition> transitions(count);
  std::vector<float> weights(count);
  ForEachTask(static_cast<int>(agents), agents >= kLargeGroup, [&](size_t agent) {
    const auto part = [&](auto& values) { return PartOf(values, agent, agents); };
    ReplayTable& table = tables_[agent];
    if (!input.td_errors.empty()) table.Update(part(drawn_.front()), part(input.td_errors));
    for (const BlockInput& block : input.blocks) {
      table.Insert(part(block.transitions), part(block.td_errors));
    }
    table.Sample(
        settings.train_batch_size, beta,
        Random(Purpose::kSampling, {settings.train_seed, shape_.agents[agent], input.round}),
        {part(ids), part(transitions), part(weights)});
  });
  if (!input.td_errors.empty()) drawn_.pop_front();
  drawn_.push_back(std::move(ids));

  batches.set_round(input.round);
  batches.set_transitions(Pack(transitions));
  batches.set_weights(Pack(weights));
  for (const BlockInput& block : input.blocks) *batches.add_reports() = block.report;
  return batches;
}

}  // namespace apex
