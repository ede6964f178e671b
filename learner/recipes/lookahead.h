// The outputs of a network that stands still for many updates, at the later states of their
// batches.
//
// The network sees only the market, so a state is just a row. Where the training span has fewer
// rows than those batches have later states, every row is computed once. That changes no result.
#pragma once

#include <span>
#include <vector>

#include "learner/recipes/holding_update.h"
#include "market/features/feature_table.h"

namespace apex {

struct AgentMarket {
  Observer observer;
  Span rows;  // Those of every state that the agent trains on.
};

class Lookahead {
 public:
  // `parameters` is copied. Adopt is expected once in every `period` updates.
  Lookahead(const HoldingNetwork& network, const at::Tensor& parameters,
            std::vector<AgentMarket> markets, int batch_size, int period);

  // Copies new parameters. It must be called before the first batch.
  void Adopt(const at::Tensor& parameters);

  // Writes `outputs` of every sample, [agent][sample]. They last until either function is called.
  void LookUp(std::span<HoldingSample> samples, LaterOutputs HoldingSample::* outputs);

 private:
  void Observe(size_t agent, size_t place, int row) const;

  std::vector<AgentMarket> markets_;
  size_t batch_, width_;
  HoldingStreams streams_;
  float* inputs_;
  size_t input_count_;
  size_t table_rows_ = 0;     // 0 where each batch is computed by itself.
  std::vector<float> table_;  // [agent][row][output]
};

}  // namespace apex
