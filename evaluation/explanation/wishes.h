// How much an ensemble wants to hold, as one number for each observation.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/model_file.h"
#include "model/q_function.h"

namespace apex {

// The wish is the voters' mean Q-value of the highest position less that of the lowest, for each
// unit between them, seen from a flat account. It is in units of a bar's volatility.
class Wishes {
 public:
  explicit Wishes(const Model& model);

  // Of an observation, with the account's inputs.
  int width() const { return width_; }
  // `observations` are scaled, and lie one after another.
  std::vector<float> Of(std::span<const float> observations);

 private:
  struct Voters {
    std::unique_ptr<QFunction> q;
    std::vector<float> shares;  // Of the wish, for each distinct network.
    int highest;                // Actions.
    int lowest;
  };

  int width_;
  std::vector<Voters> sides_;
};

// A name for each of a model's inputs, such as "return 4 bars ago". The latest bar is 1 bar ago.
Strings InputNames(const Model& model);

}  // namespace apex
