// The dueling network's dimensions, and the order of its parameters.
//
// A tower is ReLU layers and a linear head. The head's first output is the value V and the rest
// are advantages A, and Q = V + A - mean(A). Each layer is its weights [out][in], then its biases.
// A twin network is two towers in a row, and its Q is the mean of theirs.
#pragma once

#include <cstdint>
#include <vector>

#include "common/random.h"

namespace apex {

struct Layer {
  int64_t inputs;
  int64_t outputs;
  int64_t offset;  // In the tower's parameters.

  int64_t bias_offset() const { return offset + inputs * outputs; }
  int64_t end() const { return bias_offset() + outputs; }
};

struct NetworkShape {
  int inputs = 0;
  std::vector<int> hidden;
  int actions = 0;
  int towers = 1;

  std::vector<Layer> Layers() const;  // The head is last.
  int64_t TowerSize() const { return Layers().back().end(); }
  int64_t Size() const { return towers * TowerSize(); }
};

// Appends one network's first parameters, uniform within 1 / sqrt(the layer's inputs).
void AppendInitialWeights(const NetworkShape& shape, Random random, std::vector<float>& weights);

}  // namespace apex
