#include "experiment/continuation.h"

#include <algorithm>
#include <array>

#include "common/storage/files.h"

namespace apex {

Json ToJson(const Continuation& continuation) {
  return {{"first", continuation.walks.begin},
          {"end", continuation.walks.end},
          {"choices", continuation.choices}};
}

absl::StatusOr<Continuation> ReadContinuation(const std::filesystem::path& path) {
  ABSL_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, size_t{1} << 28));
  const Json json = Json::parse(text);
  return Continuation{{json.at("first").get<int>(), json.at("end").get<int>()}, json.at("choices")};
}

std::string ModelFileOf(int walk) { return absl::StrCat("walk-", walk + 1, ".apex"); }

Bars CalendarAhead(const Universe& universe) {
  Bars calendar = universe.calendar;
  if (universe.settings().market_style == Style::kSwing) return calendar;
  constexpr int kRecentDays = 30;
  std::array<bool, 7> trades{};
  for (const Time time : std::span(calendar.time).last(std::min(calendar.size(), kRecentDays)))
    trades[Weekday(time)] = true;
  Time next = calendar.time.back() + kDay;
  while (!trades[Weekday(next)]) next += kDay;
  calendar.time.push_back(next);
  return calendar;
}

}  // namespace apex
