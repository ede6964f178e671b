// Trains one group, a round at a time. It has no threads and no RPC: batches in, TD errors out.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "learner/update/group_result.h"
#include "learner/update/update_vitals.h"
#include "rl/schedule.h"
#include "rl/transition.h"

namespace apex {

// Refuses a train.device that this build of LibTorch cannot use.
absl::Status CheckDevice(const std::string& device);

class GroupTrainer {
 public:
  // Scores one agent's weights at the end of an epoch; more is better. A large group calls it from
  // several threads.
  using Validator = std::function<double(const Agent&, std::span<const float>)>;

  // Where batches are gathered. On a CPU both give the same result, and the host is faster.
  enum class Gathering : uint8_t { kAsSuits, kOnDevice };

  // `plan` and `group` must outlive it.
  GroupTrainer(const Plan& plan, const Group& group, Validator validator,
               Gathering gathering = Gathering::kAsSuits);
  ~GroupTrainer();

  // [agent][parameter]. Always finite: a diverged agent's are set to 0.
  std::span<const float> weights() const { return weights_; }

  // Makes the next round's updates from transitions and importance weights, both
  // [agent][update][sample], and gives the absolute TD errors in that order, all finite.
  absl::StatusOr<std::vector<float>> TrainRound(std::span<const Transition> transitions,
                                                std::span<const float> importance);

  const std::vector<TrainedAgent>& agents() const { return agents_; }

  // Of the last update.
  UpdateVitals Vitals() const;

  // The state between two rounds.
  proto::TrainerCheckpoint Checkpoint() const;

  // Takes a new trainer to where `checkpoint` was made, before `round`. After an error it is of no
  // use.
  absl::Status Restore(const proto::TrainerCheckpoint& checkpoint, int round);

 private:
  struct Tensors;

  absl::Status Check(std::span<const Transition> transitions, size_t each) const;
  void TakeErrors(size_t begin, size_t end, std::span<float> td_errors);
  void TakeWeights();
  int UpdatesBeforeEpoch(int epoch) const;
  void EndEpochs();
  void MarkDiverged(int agent);

  const Plan& plan_;
  const Group& group_;
  const Settings& settings_;
  Validator validator_;
  std::vector<TrainedAgent> agents_;
  std::vector<float> weights_;
  std::unique_ptr<Tensors> tensors_;
  int round_ = 0;
  int updates_ = 0;
  int epoch_ = 0;
  std::vector<double> error_sums_;  // Of each agent, in this epoch.
};

}  // namespace apex
