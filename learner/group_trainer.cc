#include "learner/group_trainer.h"

#include <ATen/ops/from_blob.h>
#include <ATen/ops/zeros.h>
#include <c10/core/InferenceMode.h>

#include <algorithm>
#include <cmath>

#include "common/packed.h"
#include "learner/dqn_update.h"
#include "learner/input_penalty.h"
#include "model/ensemble.h"

namespace apex {
namespace {

Batch MakeBatch(int64_t agents, int64_t inputs, const UpdateOptions& options) {
  const int64_t size = options.batch_size;
  const auto column = [&](at::ScalarType type) { return at::zeros({agents, 1, size}, type); };
  return {at::zeros({agents, size * (options.bootstraps ? 2 : 1), inputs}), column(at::kLong),
          column(at::kFloat), column(at::kFloat), column(at::kFloat)};
}

template <typename T>
T* DataOf(const at::Tensor& tensor, int agent) {
  return tensor.data_ptr<T>() + agent * tensor.stride(0);
}

bool AllFinite(std::span<const float> values) {
  int faults = 0;  // Counted, not searched for, so that it vectorizes.
  for (const float value : values) faults += std::isfinite(value) ? 0 : 1;
  return faults == 0;
}

}  // namespace

absl::Status CheckDevice(const std::string& device) {
  try {
    const at::Device parsed(device);
    if (parsed.is_cpu() || parsed.is_cuda()) {
      std::ignore = at::zeros({1}, parsed);
      return absl::OkStatus();
    }
  } catch (const c10::Error&) {  // NOLINT(bugprone-empty-catch): its text runs to many pages.
  }
  return BadInput("train.device is ", device, ", which this build of LibTorch or this machine ",
                  "cannot use; it takes cpu, or cuda with a CUDA build and a GPU");
}

struct GroupTrainer::Tensors {
  at::Device device;
  UpdateOptions options;
  Batch batch;  // On the CPU.
  DqnUpdate update;
  at::Tensor td_errors;
};

GroupTrainer::GroupTrainer(const Plan& plan, const Group& group, Validator validator)
    : plan_(plan),
      settings_(plan.settings),
      validator_(std::move(validator)),
      error_sums_(group.size()) {
  const c10::InferenceMode no_autograd;
  const NetworkShape shape = ShapeOf(settings_, plan.features.Width(), group.front().side);
  std::vector<float> penalties;
  for (const Agent& agent : group) {
    std::ranges::copy(InputPenalties(plan, agent), std::back_inserter(penalties));
    agents_.push_back({agent, false, {}, {}});
    AppendInitialWeights(shape, Random(Purpose::kWeights, {settings_.train_seed, agent.number}),
                         weights_);
  }
  const UpdateOptions options{.batch_size = settings_.train_batch_size,

                              .bootstraps = settings_.market_style == Style::kSwing,
                              .huber_delta = settings_.train_huber_delta,
                              .max_gradient_norm = settings_.train_max_gradient_norm,
                              .weight_decay = settings_.train_weight_decay};
  const at::Device device(settings_.train_device);
  const at::Tensor weights = at::from_blob(weights_.data(), {std::ssize(group), shape.Size()});
  tensors_ = std::make_unique<Tensors>(
      device, options, MakeBatch(std::ssize(group), shape.inputs, options),
      DqnUpdate(shape, weights.to(device),
                at::from_blob(penalties.data(), {std::ssize(group), shape.inputs}), options),
      at::Tensor());
}

GroupTrainer::~GroupTrainer() = default;

void GroupTrainer::Gather(int agent, std::span<const Transition> transitions,
                          std::span<const float> importance) {
  const Batch& batch = tensors_->batch;
  const Observer observer = plan_.ObserverFor(agents_[agent].agent);
  const size_t width = observer.size();
  auto* states = DataOf<float>(batch.observations, agent);
  float* next_states = states + transitions.size() * width;
  auto* actions = DataOf<int64_t>(batch.actions, agent);
  auto* returns = DataOf<float>(batch.returns, agent);
  auto* discounts = DataOf<float>(batch.discounts, agent);
  for (size_t i = 0; i < transitions.size(); ++i) {
    const Transition& t = transitions[i];
    observer.Observe(t.row, {t.position, t.open_profit}, states + i * width);
    if (tensors_->options.bootstraps) {
      observer.Observe(t.next_row, {t.next_position, t.next_open_profit}, next_states + i * width);
    }
    actions[i] = t.action;
    returns[i] = t.n_step_return;
    discounts[i] = t.discount;
  }
  std::ranges::copy(importance, DataOf<float>(batch.weights, agent));
}

// Returns the TD errors, [agent][sample].
const float* GroupTrainer::Update() {
  const double progress = static_cast<double>(updates_) / settings_.train_updates;
  Random coin(Purpose::kCoin, {settings_.train_seed, updates_});
  const StepOptions step{
      .learning_rate = settings_.train_learning_rate *
                       std::lerp(1.0, settings_.train_final_rate_share, progress),
      .l1 = settings_.train_l1 * PenaltyShare(progress, settings_.train_final_l1_share),
      .tower = settings_.network_twin ? coin.Below(2) : 0};
  Tensors& t = *tensors_;
  const auto there = [&](const at::Tensor& tensor) { return tensor.to(t.device); };
  const auto& [observations, actions, returns, discounts, weights] = t.batch;
  t.td_errors = t.update
                    .Step({there(observations), there(actions), there(returns), there(discounts),
                           there(weights)},
                          step)
                    .cpu();
  if (++updates_ % settings_.train_target_period == 0)
    t.update.MoveTarget(settings_.train_target_tau);
  return t.td_errors.const_data_ptr<float>();
}

void GroupTrainer::MarkDiverged(int agent) {
  agents_[agent].diverged = true;
  agents_[agent].snapshots = {};
  tensors_->update.Clear(agent);
}

void GroupTrainer::TakeWeights() {
  const at::Tensor weights = tensors_->update.Weights().cpu();
  const size_t size = weights.size(1);
  for (int agent = 0; agent < std::ssize(agents_); ++agent) {
    const std::span<float> own = std::span(weights_).subspan(agent * size, size);
    std::copy_n(DataOf<float>(weights, agent), size, own.begin());
    if (agents_[agent].diverged || !AllFinite(own)) {
      MarkDiverged(agent);
      std::ranges::fill(own, 0);
    }
  }
}

int GroupTrainer::UpdatesBeforeEpoch(int epoch) const {
  return static_cast<int>(int64_t{epoch} * settings_.train_updates / Epochs(settings_));
}

UpdateVitals GroupTrainer::Vitals() const {
  const c10::InferenceMode no_autograd;
  return tensors_->update.Vitals(tensors_->batch);
}

proto::TrainerCut GroupTrainer::Cut() const {
  const c10::InferenceMode no_autograd;
  proto::TrainerCut cut;
  for (const at::Tensor& tensor : tensors_->update.State()) {
    const at::Tensor here = tensor.cpu();
    cut.add_tensors(Pack(std::span(here.const_data_ptr<float>(), here.numel())));
  }
  *cut.mutable_agents() = RecordsOf(agents_);
  cut.mutable_error_sums()->Assign(error_sums_.begin(), error_sums_.end());
  return cut;
}

absl::Status GroupTrainer::Restore(const proto::TrainerCut& cut, int round) {
  const c10::InferenceMode no_autograd;
  const std::vector<at::Tensor> state = tensors_->update.State();
  if (cut.tensors_size() != std::ssize(state) || cut.error_sums_size() != std::ssize(agents_)) {
    return absl::DataLossError("a checkpoint does not fit its group");
  }
  for (int i = 0; i < cut.tensors_size(); ++i) {
    ABSL_ASSIGN_OR_RETURN(std::vector<float> values,
                          Unpack<float>(cut.tensors(i), state[i].numel()));
    state[i].copy_(at::from_blob(values.data(), state[i].sizes()));
  }
  round_ = round;
  updates_ = Schedule(settings_).UpdatesBefore(round);
  while (UpdatesBeforeEpoch(epoch_ + 1) <= updates_) ++epoch_;
  Group group;
  for (const TrainedAgent& trained : agents_) group.push_back(trained.agent);
  ABSL_ASSIGN_OR_RETURN(agents_, AgentsOf(cut.agents(), plan_, group, epoch_));
  error_sums_.assign(cut.error_sums().begin(), cut.error_sums().end());
  TakeWeights();
  return absl::OkStatus();
}

void GroupTrainer::EndEpochs() {
  TakeWeights();
  const size_t size = weights_.size() / agents_.size();
  const double samples =
      static_cast<double>(updates_ - UpdatesBeforeEpoch(epoch_)) * settings_.train_batch_size;
  for (size_t agent = 0; agent < agents_.size(); ++agent) {
    TrainedAgent& trained = agents_[agent];
    if (trained.diverged) continue;
    const auto own = weights().subspan(agent * size, size);
    EndEpoch({std::exchange(error_sums_[agent], 0) / samples, validator_(trained.agent, own)}, own,
             settings_.ensemble_snapshots, trained);
  }
  ++epoch_;
}

absl::StatusOr<std::vector<float>> GroupTrainer::TrainRound(std::span<const Transition> transitions,
                                                            std::span<const float> importance) {
  const size_t size = settings_.train_batch_size;
  const size_t updates = Schedule(settings_).UpdatesIn(round_++);
  if (transitions.size() != agents_.size() * updates * size ||
      importance.size() != transitions.size()) {
    return absl::DataLossError("a round's batches have the wrong size");
  }
  for (size_t agent = 0; agent < agents_.size(); ++agent) {
    const Course& course = plan_.courses[agents_[agent].agent.walk];
    const int actions = ActionCount(agents_[agent].agent.side);
    if (!std::ranges::all_of(
            transitions.subspan(agent * updates * size, updates * size), [&](const Transition& t) {
              return course.Holds(t.row, t.next_row) && t.action >= 0 && t.action < actions;
            })) {
      return absl::DataLossError(
          "a transition lies outside its training span, or has no such action");
    }
  }

  const c10::InferenceMode no_autograd;
  std::vector<float> td_errors(transitions.size());
  for (size_t update = 0; update < updates; ++update) {
    const auto part = [&](auto values, int agent) {
      return values.subspan((agent * updates + update) * size, size);
    };
    for (int agent = 0; agent < std::ssize(agents_); ++agent) {
      Gather(agent, part(transitions, agent), part(importance, agent));
    }
    const float* signed_errors = Update();
    for (int agent = 0; agent < std::ssize(agents_); ++agent) {
      const std::span<float> errors = part(std::span(td_errors), agent);
      for (float& error : errors) error_sums_[agent] += error = std::abs(*signed_errors++);
      if (AllFinite(errors)) continue;
      MarkDiverged(agent);
      std::ranges::fill(errors, 0);
    }
    if (updates_ == UpdatesBeforeEpoch(epoch_ + 1)) EndEpochs();
  }
  TakeWeights();
  return td_errors;
}

}  // namespace apex
