// The requests that actors have yet to deliver, by slot. Not thread-safe.
//
// A block request stays until its round has been drawn, so a slot's next holder repeats what the
// last one may have lost. A group posts at most train.lag rounds ahead, which bounds the board.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "rl/epsilon.h"

namespace apex {

struct BlockRequest {
  int group = 0;
  uint64_t attempt = 0;
  int round = 0;
  std::shared_ptr<const std::string> weights;
  std::vector<int64_t> blocks;
};

class WorkBoard {
 public:
  explicit WorkBoard(int slots) : slots_(slots), rotation_(slots) {}

  // Block k of [first_block, end_block) goes to the slot that the ActorRotation names, in a copy of
  // `request`.
  void Post(const BlockRequest& request, int64_t first_block, int64_t end_block);

  // Takes away an attempt's requests up to and including this round.
  void Retire(uint64_t attempt, int round);

  int FreeSlots() const;
  int Lease();  // The lowest free slot. Requires one.
  void Release(int slot) { slots_[slot].leased = false; }

  // Requests that the slot's present holder has not been given, oldest first.
  bool HasRequest(int slot) const;
  BlockRequest Next(int slot);

 private:
  struct Slot {
    bool leased = false;
    int64_t given = 0;  // The serial number of the last request handed out.
    std::map<int64_t, BlockRequest> requests;
  };

  std::vector<Slot> slots_;
  ActorRotation rotation_;
  int64_t serial_ = 0;
};

}  // namespace apex
