// The Multi-DQN authors' layout of votes: a row for each day, a column for each voter, and 0 for
// out, 1 for long, 2 for short. A row is traded on its own day.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "evaluation/ensemble/voting.h"
#include "market/bars.h"

namespace apex {

class FileVotes : public VoteSource {
 public:
  // `days` are the market's. A day that the file skips has no voters. Refuses votes that know
  // their own day's move.
  static absl::StatusOr<FileVotes> Read(const std::filesystem::path& path, const Bars& days,
                                        const Settings& settings);

  // From its first day to its last.
  Span span() const { return span_; }

  // Why the votes may look ahead, where they are too few to be sure; otherwise empty.
  const std::string& doubt() const { return doubt_; }

  Ballot Vote(int row, const Stance& stance) override;

 private:
  // `names` has one for each seat.
  absl::Status CheckLookAhead(const Bars& days, std::span<const std::string> names, double limit);

  std::string doubt_;
  Span span_;
  size_t seats_ = 0;
  std::vector<int8_t> choices_;  // [day of the span][seat]
};

// The header and a row of that layout, with an empty cell for an empty seat.
std::string VotesHeader(size_t seats);
void AppendVotesRow(Time day, std::span<const int8_t> choices, std::string& csv);

}  // namespace apex
