#include "learner/update/group_trainer.h"

#include <ATen/Parallel.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/zeros.h>
#include <c10/core/InferenceMode.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/finite.h"
#include "common/storage/packed.h"
#include "common/tasks.h"
#include "learner/recipes/recipe_feed.h"
#include "learner/update/feed.h"
#include "learner/update/input_penalty.h"
#include "learner/update/step_graph.h"
#include "model/cpu_product.h"
#include "model/ensemble.h"

namespace apex {
namespace {

Learning LearnPlainly(const Plan& plan, const Group& group, const UpdateOptions& options,
                      GroupTrainer::Gathering gathering) {
  const Settings& settings = plan.settings;
  const NetworkShape shape = ShapeOf(settings, plan.features.Width(), group.front().side);
  std::vector<float> weights;
  std::vector<float> penalties;
  for (const Agent& agent : group) {
    std::ranges::copy(InputPenalties(plan, agent), std::back_inserter(penalties));
    AppendInitialWeights(shape, Random(Purpose::kWeights, {settings.train_seed, agent.number}),
                         weights);
  }
  const at::Device device(settings.train_device);
  auto update = std::make_unique<DqnUpdate>(
      shape, at::from_blob(weights.data(), {std::ssize(group), shape.Size()}).to(device),
      at::from_blob(penalties.data(), {std::ssize(group), shape.inputs}), options);
  const bool on_host = device.is_cpu() && gathering == GroupTrainer::Gathering::kAsSuits;
  auto feed = (on_host ? MakeHostFeed : MakeDeviceFeed)(plan, group, *update);
  return {std::move(update), std::move(feed)};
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
  explicit Tensors(at::Device device) : stream(device) {}

  OwnStream stream;
  Learning learning;
};

GroupTrainer::GroupTrainer(const Plan& plan, const Group& group, Validator validator,
                           Gathering gathering)
    : plan_(plan),
      group_(group),
      settings_(plan.settings),
      validator_(std::move(validator)),
      error_sums_(group.size()) {
  at::set_num_threads(1);  // As PrepareComputeThread does for oneDNN.
  const c10::InferenceMode no_autograd;
  for (const Agent& agent : group) agents_.push_back({agent, false, {}, {}});
  const UpdateOptions options{.batch_size = settings_.train_batch_size,
                              .bootstraps = ActionSpace(settings_).carries_positions(),
                              .huber_delta = settings_.train_huber_delta,
                              .max_gradient_norm = settings_.train_max_gradient_norm,
                              .weight_decay = settings_.train_weight_decay};
  tensors_ = std::make_unique<Tensors>(at::Device(settings_.train_device));
  tensors_->learning = UsesRecipes(settings_) ? LearnRecipes(plan, group, options)
                                              : LearnPlainly(plan, group, options, gathering);
  weights_.resize(group.size() *
                  ShapeOf(settings_, plan.features.Width(), group.front().side).Size());
  TakeWeights();
}

GroupTrainer::~GroupTrainer() = default;

void GroupTrainer::MarkDiverged(int agent) {
  agents_[agent].diverged = true;
  agents_[agent].snapshots = {};
  tensors_->learning.update->Clear(agent);
}

void GroupTrainer::TakeWeights() {
  const at::Tensor weights = tensors_->learning.update->Weights().cpu();
  const size_t size = weights.size(1);
  for (int agent = 0; agent < std::ssize(agents_); ++agent) {
    const std::span<float> own = std::span(weights_).subspan(agent * size, size);
    std::copy_n(weights.const_data_ptr<float>() + agent * weights.stride(0), size, own.begin());
    if (agents_[agent].diverged || !AllFinite(own)) {
      MarkDiverged(agent);
      std::ranges::fill(own, 0);
    }
  }
}

int GroupTrainer::UpdatesBeforeEpoch(int epoch) const {
  return static_cast<int>(int64_t{epoch} * Updates(settings_) / Epochs(settings_));
}

UpdateVitals GroupTrainer::Vitals() const {
  const c10::InferenceMode no_autograd;
  return tensors_->learning.update->Vitals();
}

proto::TrainerCheckpoint GroupTrainer::Checkpoint() const {
  const c10::InferenceMode no_autograd;
  proto::TrainerCheckpoint checkpoint;
  for (const at::Tensor& tensor : tensors_->learning.update->State()) {
    const at::Tensor here = tensor.cpu();
    checkpoint.add_tensors(Pack(std::span(here.const_data_ptr<float>(), here.numel())));
  }
  *checkpoint.mutable_agents() = RecordsOf(agents_);
  checkpoint.mutable_error_sums()->Assign(error_sums_.begin(), error_sums_.end());
  return checkpoint;
}

absl::Status GroupTrainer::Restore(const proto::TrainerCheckpoint& checkpoint, int round) {
  const c10::InferenceMode no_autograd;
  const std::vector<at::Tensor> state = tensors_->learning.update->State();
  if (checkpoint.tensors_size() != std::ssize(state) ||
      checkpoint.error_sums_size() != std::ssize(agents_)) {
    return absl::DataLossError("a checkpoint does not fit its group");
  }
  for (int i = 0; i < checkpoint.tensors_size(); ++i) {
    ABSL_ASSIGN_OR_RETURN(std::vector<float> values,
                          Unpack<float>(checkpoint.tensors(i), state[i].numel()));
    state[i].copy_(at::from_blob(values.data(), state[i].sizes()));
  }
  round_ = round;
  updates_ = Schedule(settings_).UpdatesBefore(round);
  while (UpdatesBeforeEpoch(epoch_ + 1) <= updates_) ++epoch_;
  ABSL_ASSIGN_OR_RETURN(agents_, AgentsOf(checkpoint.agents(), plan_, group_, epoch_));
  error_sums_.assign(checkpoint.error_sums().begin(), checkpoint.error_sums().end());
  TakeWeights();
  return absl::OkStatus();
}

void GroupTrainer::EndEpochs() {
  TakeWeights();
  const size_t size = weights_.size() / agents_.size();
  const double samples =
      static_cast<double>(updates_ - UpdatesBeforeEpoch(epoch_)) * settings_.train_batch_size;
  ForEachTask(static_cast<int>(agents_.size()), agents_.size() >= kLargeGroup, [&](size_t agent) {
    TrainedAgent& trained = agents_[agent];
    if (trained.diverged) return;
    PrepareComputeThread();
    const auto own = weights().subspan(agent * size, size);
    EndEpoch({std::exchange(error_sums_[agent], 0) / samples, validator_(trained.agent, own)}, own,
             settings_.ensemble_snapshots, trained);
  });
  ++epoch_;
}

absl::Status GroupTrainer::Check(std::span<const Transition> transitions, size_t each) const {
  const ActionSpace space(settings_);
  const std::vector<int> held = space.HeldRungs();
  const auto may_hold = [&](int position) {
    return held.front() <= position && position <= held.back();
  };
  for (size_t agent = 0; agent < group_.size(); ++agent) {
    const WalkData& data = plan_.walks[group_[agent].walk];
    const int actions = space.ActionCount(group_[agent].side);
    if (!std::ranges::all_of(transitions.subspan(agent * each, each), [&](const Transition& t) {
          return data.Holds(t.row, t.next_row) && t.action >= 0 && t.action < actions &&
                 may_hold(t.position) && may_hold(t.next_position) &&
                 std::isfinite(t.open_profit + t.next_open_profit);
        })) {
      return absl::DataLossError(
          "a transition lies outside its training span, or has no such action or position");
    }
  }
  return absl::OkStatus();
}

// Of the round's updates from `begin` up to `end`.
void GroupTrainer::TakeErrors(size_t begin, size_t end, std::span<float> td_errors) {
  // In volatilities. A linear path can blow up far beyond any return, and still stay finite.
  constexpr double kWildError = 1e12;
  if (begin == end) return;
  const size_t size = settings_.train_batch_size;
  const size_t each = td_errors.size() / group_.size();
  const float* signed_errors = tensors_->learning.feed->Errors() + begin * group_.size() * size;
  for (size_t update = begin; update < end; ++update) {
    for (int agent = 0; agent < std::ssize(group_); ++agent) {
      const std::span<float> errors = td_errors.subspan(agent * each + update * size, size);
      for (float& error : errors) error = std::abs(*signed_errors++);
      const double sum = std::reduce(errors.begin(), errors.end(), 0.0);
      error_sums_[agent] += sum;
      if (sum < kWildError * static_cast<double>(size)) continue;
      MarkDiverged(agent);
      std::ranges::fill(errors, 0);
    }
  }
}

absl::StatusOr<std::vector<float>> GroupTrainer::TrainRound(std::span<const Transition> transitions,
                                                            std::span<const float> importance) {
  const size_t updates = Schedule(settings_).UpdatesIn(round_++);
  const size_t each = updates * settings_.train_batch_size;
  if (transitions.size() != group_.size() * each || importance.size() != transitions.size()) {
    return absl::DataLossError("a round's batches have the wrong size");
  }
  ABSL_RETURN_IF_ERROR(Check(transitions, each));

  std::vector<Rates> rates;
  while (rates.size() < updates) {
    const double progress = static_cast<double>(updates_ + rates.size()) / Updates(settings_);
    rates.push_back({static_cast<float>(settings_.train_learning_rate *
                                        std::lerp(1.0, settings_.train_final_rate_share, progress)),
                     static_cast<float>(settings_.train_l1 * PenaltyShare(progress, settings_))});
  }
  const c10::InferenceMode no_autograd;
  tensors_->learning.feed->Load({transitions, importance, rates});
  std::vector<float> td_errors(transitions.size());
  size_t taken = 0;
  for (size_t done = 1; done <= updates; ++done) {
    Random coin(Purpose::kCoin, {settings_.train_seed, updates_});
    tensors_->learning.feed->Step(settings_.network_twin ? coin.Below(2) : 0);
    if (++updates_ % settings_.train_target_period == 0) {
      tensors_->learning.update->MoveTarget(settings_.train_target_tau);
    }
    if (updates_ == UpdatesBeforeEpoch(epoch_ + 1)) {
      TakeErrors(std::exchange(taken, done), done, td_errors);
      EndEpochs();
    }
  }
  TakeErrors(taken, updates, td_errors);
  TakeWeights();
  return td_errors;
}

}  // namespace apex
