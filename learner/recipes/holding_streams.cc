#include "learner/recipes/holding_streams.h"

#include "learner/update/update.h"

namespace apex {

at::Tensor WeightsOf(const Layer& layer, const at::Tensor& all) {
  return TorchBackend::View(all, layer.offset, {all.size(0), layer.outputs, layer.inputs},
                            {all.stride(0), layer.inputs, 1});
}

HoldingStreams::HoldingStreams(const HoldingNetwork& network, const at::Tensor& parameters,
                               int64_t rows)
    : rows_(rows),
      holdings_(network.holdings()),
      scale_(network.tower_scale),
      towers_(network.tower, parameters, parameters.size(0), parameters.stride(0)),
      pass_(backend_, network.tower, parameters.size(0), rows),
      inputs_(backend_.Make({parameters.size(0), rows, network.tower.inputs})),
      weights_(WeightsOf(network.linear, parameters).mT()),
      linear_(backend_.Make({parameters.size(0), rows, network.holdings()})),
      bias_offset_(network.linear.bias_offset()),
      outputs_(pass_.outputs().back().numel()) {}

void HoldingStreams::Run() {
  pass_.RunLayers(towers_, inputs_);
  to_linear_.Run(linear_, inputs_, weights_);
  const auto* head = pass_.outputs().back().const_data_ptr<float>();
  const auto* linear = linear_.const_data_ptr<float>();
  float* output = outputs_.data();
  for (int64_t agent = 0; agent < inputs_.size(0); ++agent) {
    const float* biases = DataOf<float>(towers_.parameters, agent) + bias_offset_;
    for (size_t row = 0; row < rows_; ++row) {
      *output++ = scale_ * *head++;
      for (size_t k = 0; k < holdings_; ++k) *output++ = scale_ * *head++ + (*linear++ + biases[k]);
    }
  }
}

}  // namespace apex
