#include "model/network_shape.h"

#include <cmath>

namespace apex {

std::vector<Layer> NetworkShape::Layers() const {
  std::vector<Layer> layers;
  Layer last{0, inputs, -inputs};
  for (size_t i = 0; i <= hidden.size(); ++i) {
    last = {last.outputs, i < hidden.size() ? hidden[i] : 1 + actions, last.end()};
    layers.push_back(last);
  }
  return layers;
}

void AppendInitialWeights(const NetworkShape& shape, Random random, std::vector<float>& weights) {
  for (int tower = 0; tower < shape.towers; ++tower) {
    for (const Layer& layer : shape.Layers()) {
      const double bound = 1 / std::sqrt(layer.inputs);
      for (int64_t i = layer.offset; i < layer.end(); ++i) {
        weights.push_back(static_cast<float>((2 * random.Uniform() - 1) * bound));
      }
    }
  }
}

}  // namespace apex
