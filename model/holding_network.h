// The network that the recipes method trains. It sees only the market, and has two streams: the
// value V of the first position, and the advantage D of each move to another (see ActionSpace).
//
//   V = tower(x) / sqrt(width)
//   D = tower(x) / sqrt(width) + linear(x) - the move's charge for risk
//   Q(x, held, target) = V + the sum of width x D over the moves to target - cost x |target - held|
//
// Costs and the charge are known, so they are not learned. Publish() writes this Q as an ordinary
// dueling network, which is all that actors, model files and ONNX ever see.
#pragma once

#include <span>
#include <vector>

#include "market/trading/action_space.h"
#include "model/network_shape.h"

namespace apex {

// The parameters are the tower's, then the linear weights [move][input], then their biases.
struct HoldingNetwork {
  HoldingNetwork(int market_inputs, const std::vector<int>& hidden, const ActionSpace& space,
                 Side side);

  int holdings() const { return tower.actions; }
  int64_t Size() const { return linear.end(); }
  // Whether the published network has the position as its last input.
  bool sees_position() const { return actions.carries_positions(); }
  // What a move adds to the charge for risk, for each unit of its width and of the aversion.
  float RiskOf(int move) const;

  NetworkShape PublishedShape() const;
  // `cost` is in the units of D. It is that of one side, or in intraday style of a round trip.
  std::vector<float> Publish(std::span<const float> parameters, float cost,
                             float risk_aversion) const;

  ActionSpace actions;
  Side side;
  std::vector<Move> moves;
  NetworkShape tower;  // Its head gives V, and then each D.
  Layer linear;
  float tower_scale;
};

}  // namespace apex
