// One walk's voters.
#pragma once

#include <vector>

#include "market/features/feature_table.h"
#include "market/trading/action_space.h"
#include "model/network_shape.h"

namespace apex {

// The voters of one side.
struct Panel {
  Side side = Side::kSwing;

  // Each voter's seat, which is seed * SnapshotsPerSeed() + snapshot. A diverged agent's seats are
  // empty.
  std::vector<int> voters;

  std::vector<float> weights;  // [voter][parameter]
};

struct Ensemble {
  Scaling scaling;
  int seats = 0;              // In each panel.
  std::vector<Panel> panels;  // In the order of SidesOf().
};

// "8 voters", or "8 long and 8 short voters".
std::string DescribeVoters(const Ensemble& ensemble);

NetworkShape ShapeOf(const Settings& settings, int market_inputs, Side side);

// Epochs that have at least one update.
int Epochs(const Settings& settings);

int SnapshotsPerSeed(const Settings& settings);

inline int Seats(const Settings& settings) {
  return settings.ensemble_seeds * SnapshotsPerSeed(settings);
}

}  // namespace apex
