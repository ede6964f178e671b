// The network that the recipes method trains. It sees only the market, and has two streams: the
// value V of being flat, and the advantage D of each other position over being flat.
//
//   V = tower(x) / sqrt(width)
//   D = tower(x) / sqrt(width) + linear(x)
//   Q(x, held, target) = V + D(target) - cost x |target - held|
//
// Costs are known, so they are not learned. Publish() writes this Q as an ordinary dueling network,
// which is all that actors, model files and ONNX ever see.
#pragma once

#include <span>

#include "market/trading/action_space.h"
#include "model/network_shape.h"

namespace apex {

// The parameters are the tower's, then the linear weights [holding][input], then their biases.
struct HoldingNetwork {
  HoldingNetwork(int market_inputs, const std::vector<int>& hidden, Side side);

  int holdings() const { return tower.actions; }
  int64_t Size() const { return linear.end(); }

  NetworkShape PublishedShape() const;

  // `cost` is in the units of D. It is that of one side, or in intraday style of a round trip.
  std::vector<float> Publish(std::span<const float> parameters, float cost) const;

  bool sees_position;  // In the published network, as its last input.
  NetworkShape tower;  // Its head gives V, and then each D.
  Layer linear;
  float tower_scale;
};

}  // namespace apex
