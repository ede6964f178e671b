// The dueling double DQN update of the recipes method, for a group of HoldingNetworks on the CPU.
//
// The value stream learns from a transition's n-step return, as in Ape-X. The advantage stream
// learns every position's advantage from the first bar, whichever action was taken. Autograd is its
// oracle in the tests.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "learner/recipes/holding_streams.h"
#include "learner/update/update.h"
#include "model/holding_network.h"
#include "rl/transition.h"

namespace apex {

// What sets one agent apart. With the step's l1, its loss gains l1 x penalty times
//
//   the sum over the inputs of their factor x (|linear weight| + tower x the norm of their weights)
//   + |linear bias| / 2 + tower x the norm of each later unit's weights
//
// A swing agent's moves all learn from one return, so its hidden layers pay once for each of them.
struct HoldingAgent {
  float cost = 0;
  float discount = 0;
  float penalty = 0;
  float tower = 0;
  std::vector<float> input_factors;         // 0 for an input that the agent does not see.
  std::optional<float> risk_aversion = {};  // Without one, it follows the agent's forecasts.
};

// A network's outputs (see HoldingStreams) one bar after a transition's state, and n bars after it.
struct LaterOutputs {
  const float* next = nullptr;
  const float* last = nullptr;
};

struct HoldingSample {
  Transition transition;
  float importance;
  std::span<const float> gross;  // See HoldingRewards.

  // Needed only if the update bootstraps. As in double DQN, the online network chooses the later
  // action, and the target network values it.
  LaterOutputs online = {}, target = {};
};

class HoldingUpdate : public Update {
 public:
  // `towers` holds each agent's first tower weights in turn. The head and the linear path start at
  // 0.
  HoldingUpdate(const HoldingNetwork& network, std::vector<HoldingAgent> agents,
                std::span<const float> towers, const UpdateOptions& options);

  // Fill both before each step. The observations are [agents, batch, inputs].
  const at::Tensor& observations() const { return online_.inputs(); }
  std::span<HoldingSample> samples() { return samples_; }

  // Both are [agents, parameters].
  const at::Tensor& parameters() const { return parameters_; }
  const at::Tensor& target() const { return target_; }
  int64_t target_moves() const { return target_moves_; }

  // Returns the advantage stream's TD errors, [agent][sample], valid until the next step.
  std::span<const float> Step(float learning_rate, float l1);

  void MoveTarget(double tau) override;
  at::Tensor Weights() const override;
  void Clear(int agent) override;
  std::vector<at::Tensor> State() const override;
  UpdateVitals Vitals() const override;

 private:
  float RiskAversion(size_t agent) const;
  void MeasureForecasts(size_t agent);
  // D as the agent trades on it, after the charge for risk.
  float Charged(const float* outputs, int holding) const {
    return outputs[1 + holding] - charges_[holding];
  }
  float AdvantageTarget(size_t agent, size_t i, int holding) const;
  float ValueError(size_t agent, size_t i) const;
  void ComputeErrors(size_t agent);
  void Penalize(size_t agent, float l1);

  HoldingNetwork network_;
  std::vector<HoldingAgent> agents_;
  UpdateOptions options_;
  size_t batch_;
  std::vector<Layer> layers_;
  std::vector<HoldingSample> samples_;
  std::vector<float> errors_;
  std::vector<float> scratch_;
  std::vector<float> positions_;  // Of each choice.
  std::vector<float> charges_;    // For each move, of the agent whose errors are being computed.
  // For each agent, the running means of forecast x reward and of forecast^2.
  at::Tensor forecasts_;
  at::Tensor parameters_, target_, gradient_;
  int64_t target_moves_ = 0;
  HoldingStreams online_;
  BackwardPass backward_;
  Optimizer optimizer_;
  at::Tensor d_linear_, d_weights_, learning_rate_;
  TorchProduct to_weights_;
};

}  // namespace apex
