#include "learner/service/work_board.h"

#include <algorithm>

namespace apex {

void WorkBoard::Post(const Order& order, int64_t first_block, int64_t end_block) {
  ++serial_;
  for (int64_t block = first_block; block < end_block; ++block) {
    Slot& slot = slots_[rota_.SlotOf(block)];
    slot.orders.try_emplace(serial_, order).first->second.blocks.push_back(block);
  }
}

void WorkBoard::Retire(uint64_t attempt, int round) {
  for (Slot& slot : slots_) {
    std::erase_if(slot.orders, [&](const auto& entry) {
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

bool WorkBoard::HasOrder(int slot) const {
  const Slot& held = slots_[slot];
  return held.orders.upper_bound(held.given) != held.orders.end();
}

Order WorkBoard::Next(int slot) {
  Slot& held = slots_[slot];
  const auto next = held.orders.upper_bound(held.given);
  held.given = next->first;
  return next->second;
}

}  // namespace apex
