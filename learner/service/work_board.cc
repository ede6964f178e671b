#include "learner/service/work_board.h"

#include <algorithm>

namespace apex {

void WorkBoard::Post(const BlockRequest& request, int64_t first_block, int64_t end_block) {
  ++serial_;
  for (int64_t block = first_block; block < end_block; ++block) {
    Slot& slot = slots_[rotation_.SlotOf(block)];
    slot.requests.try_emplace(serial_, request).first->second.blocks.push_back(block);
  }
}

void WorkBoard::Retire(uint64_t attempt, int round) {
  for (Slot& slot : slots_) {
    std::erase_if(slot.requests, [&](const auto& entry) {
      return entry.second.attempt == attempt && entry.second.round <= round;
    });
  }
}

int WorkBoard::FreeSlots() const {
  return static_cast<int>(std::ranges::count(slots_, false, &Slot::leased));
}

int WorkBoard::Lease() {
  const auto slot = std::ranges::find(slots_, false, &Slot::leased);
  slot->leased = true;
  slot->given = 0;
  return static_cast<int>(slot - slots_.begin());
}

bool WorkBoard::HasRequest(int slot) const {
  const Slot& held = slots_[slot];
  return held.requests.upper_bound(held.given) != held.requests.end();
}

BlockRequest WorkBoard::Next(int slot) {
  Slot& held = slots_[slot];
  const auto next = held.requests.upper_bound(held.given);
  held.given = next->first;
  return next->second;
}

}  // namespace apex
