// The dueling double DQN update of the recipes method, for a group of HoldingNetworks on the CPU.
//
// The value stream learns from a transition's n-step return, as in Ape-X. The advantage stream
// learns every position's advantage from the first bar, whichever action was taken. Autograd is its
// oracle in the tests.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "learner/update/gradient_step.h"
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

struct HoldingSample {
  Transition transition;
  float importance;
  std::span<const float> gross;  // See HoldingRewards.
};

class HoldingUpdate : public Update {
 public:
  // `towers` holds each agent's first tower weights in turn. The head and the linear path start at
  // 0.
  HoldingUpdate(const HoldingNetwork& network, std::vector<HoldingAgent> agents,
                std::span<const float> towers, const UpdateOptions& options);

  // Fill both before each step. The observations are [agents, rows, inputs]. Their rows are the
  // batch's states and, if the update bootstraps, the states one bar later and then n bars later.
  const at::Tensor& observations() const { return observations_; }
  std::span<HoldingSample> samples() { return samples_; }

  // Returns the advantage stream's TD errors, [agent][sample], valid until the next step.
  std::span<const float> Step(float learning_rate, float l1);

  void MoveTarget(double tau) override;
  at::Tensor Weights() const override;
  void Clear(int agent) override;
  std::vector<at::Tensor> State() const override;
  UpdateVitals Vitals() const override;

 private:
  // One network's forward pass, online or target.
  class Streams {
   public:
    Streams(const HoldingNetwork& network, const at::Tensor& parameters, const at::Tensor& inputs);

    void Run();

    float Value(size_t agent, size_t row) const { return scale_ * Head(agent, row)[0]; }
    float Advantage(size_t agent, size_t row, int holding = 0) const {
      return scale_ * Head(agent, row)[1 + holding] +
             linear_data_[(agent * rows_ + row) * holdings_ + holding];
    }

    const TorchTowers& towers() const { return towers_; }
    const ForwardPass<TorchBackend>& pass() const { return pass_; }

   private:
    const float* Head(size_t agent, size_t row) const {
      return head_data_ + (agent * rows_ + row) * (1 + holdings_);
    }

    TorchBackend backend_{at::kCPU};
    size_t rows_, holdings_;
    float scale_;
    TorchTowers towers_;
    ForwardPass<TorchBackend> pass_;
    at::Tensor inputs_, weights_, biases_, linear_;
    TorchProduct to_linear_;
    const float* head_data_;
    const float* linear_data_;
  };

  float RiskAversion(size_t agent) const;
  void MeasureForecasts(size_t agent);
  // D as the agent trades on it, after the charge for risk.
  float Charged(const Streams& streams, size_t agent, size_t row, int holding) const {
    return streams.Advantage(agent, row, holding) - charges_[holding];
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
  at::Tensor
      forecasts_;  // For each agent, the running means of forecast x reward and of forecast^2.
  at::Tensor parameters_, gradient_, observations_, states_;
  Streams online_, target_;
  BackwardPass backward_;
  Optimizer optimizer_;
  at::Tensor d_linear_, ones_, d_weights_, d_biases_, learning_rate_;
  TorchProduct to_weights_, to_biases_;
};

}  // namespace apex
