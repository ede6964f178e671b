// Turns a round's transitions into batches, and makes the updates on them.
#pragma once

#include <memory>
#include <span>

#include "learner/update/dqn_update.h"
#include "rl/plan/plan.h"
#include "rl/transition.h"

namespace apex {

struct Rates {
  float learning_rate;
  float l1;
};

struct Round {
  std::span<const Transition> transitions;  // [agent][update][sample]
  std::span<const float> importance;
  std::span<const Rates> rates;  // [update]
};

class Feed {
 public:
  virtual ~Feed() = default;

  // What `round` refers to must last until the next call.
  virtual void Load(const Round& round) = 0;

  // Makes the round's next update.
  virtual void Step(int tower) = 0;

  // The TD errors of the round's updates so far, [update][agent][sample].
  virtual const float* Errors() = 0;
};

// An update, and the feed that makes its steps.
struct Learning {
  std::unique_ptr<Update> update;
  std::unique_ptr<Feed> feed;
};

// For both, the plan, the group and the update must outlive the feed.

// Gathers each batch from the plan's table. It is for an update on the CPU.
std::unique_ptr<Feed> MakeHostFeed(const Plan& plan, const Group& group, DqnUpdate& update);

// Keeps the table on the update's device. A round then takes one transfer there, and one back.
std::unique_ptr<Feed> MakeDeviceFeed(const Plan& plan, const Group& group, DqnUpdate& update);

}  // namespace apex
