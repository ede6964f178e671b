#include "learner/recipes/lookahead.h"

#include <algorithm>

namespace apex {

Lookahead::Lookahead(const HoldingNetwork& network, const at::Tensor& parameters,
                     std::vector<AgentMarket> markets, int batch_size, int period)
    : markets_(std::move(markets)),
      batch_(batch_size),
      width_(1 + network.holdings()),
      streams_(network, parameters.clone(), int64_t{2} * batch_size),
      inputs_(streams_.inputs().data_ptr<float>()),
      input_count_(network.tower.inputs) {
  constexpr size_t kMostRows = 1 << 18;  // Keeps an agent's table to a few megabytes.
  size_t rows = 0;
  for (const AgentMarket& market : markets_) rows = std::max<size_t>(rows, market.rows.size());
  if (rows <= std::min(2 * batch_ * period, kMostRows)) table_rows_ = rows;
  table_.resize(markets_.size() * table_rows_ * width_);
}

void Lookahead::Observe(size_t agent, size_t place, int row) const {
  markets_[agent].observer.Observe(row, {}, inputs_ + (agent * 2 * batch_ + place) * input_count_);
}

void Lookahead::Adopt(const at::Tensor& parameters) {
  streams_.towers().parameters.copy_(parameters);
  for (size_t first = 0; first < table_rows_; first += 2 * batch_) {
    const size_t count = std::min(2 * batch_, table_rows_ - first);
    for (size_t agent = 0; agent < markets_.size(); ++agent) {
      const Span rows = markets_[agent].rows;
      for (size_t i = 0; i < count; ++i)
        Observe(agent, i, std::min(rows.begin + static_cast<int>(first + i), rows.end - 1));
    }
    streams_.Run();
    for (size_t agent = 0; agent < markets_.size(); ++agent) {
      std::copy_n(streams_.Outputs(agent, 0), count * width_,
                  &table_[(agent * table_rows_ + first) * width_]);
    }
  }
}

void Lookahead::LookUp(std::span<HoldingSample> samples, LaterOutputs HoldingSample::* outputs) {
  for (size_t agent = 0; agent < markets_.size(); ++agent) {
    const auto at = [&](int row, size_t place) -> const float* {
      if (table_rows_ > 0) {
        const size_t entry = agent * table_rows_ + (row - markets_[agent].rows.begin);
        __builtin_prefetch(&table_[entry * width_]);  // It arrives during the forward pass.
        return &table_[entry * width_];
      }
      Observe(agent, place, row);
      return streams_.Outputs(agent, place);
    };
    for (size_t i = 0; i < batch_; ++i) {
      HoldingSample& sample = samples[agent * batch_ + i];
      sample.*
          outputs = {at(sample.transition.row + 1, i), at(sample.transition.next_row, batch_ + i)};
    }
  }
  if (table_rows_ == 0) streams_.Run();
}

}  // namespace apex
