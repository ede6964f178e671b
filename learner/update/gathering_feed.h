// What the feeds on the CPU share: they gather each batch from the plan's table, one agent at a
// time, and keep the round's TD errors.
#pragma once

#include <vector>

#include "learner/update/feed.h"

namespace apex {

class GatheringFeed : public Feed {
 public:
  GatheringFeed(size_t agents, size_t batch_size) : agents_(agents), batch_size_(batch_size) {}

  void Load(const Round& round) final {
    round_ = round;
    errors_.clear();
    done_ = 0;
  }

  const float* Errors() final { return errors_.data(); }

 protected:
  // One agent's part of the next update's batch.
  struct Samples {
    std::span<const Transition> transitions;
    std::span<const float> importance;
  };
  Samples SamplesOf(size_t agent) const {
    const size_t first = (agent * round_.rates.size() + done_) * batch_size_;
    return {round_.transitions.subspan(first, batch_size_),
            round_.importance.subspan(first, batch_size_)};
  }

  bool round_begins() const { return done_ == 0; }
  Rates rates() const { return round_.rates[done_]; }

  // Keeps an update's TD errors, [agent][sample], and moves on to the next update.
  void FinishStep(const float* errors) {
    errors_.insert(errors_.end(), errors, errors + agents_ * batch_size_);
    ++done_;
  }

 private:
  size_t agents_;
  size_t batch_size_;
  Round round_;
  size_t done_ = 0;
  std::vector<float> errors_;
};

}  // namespace apex
