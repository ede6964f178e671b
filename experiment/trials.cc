#include "experiment/trials.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "absl/crc/crc32c.h"
#include "common/storage/files.h"
#include "common/storage/packed.h"
#include "common/storage/run_layout.h"
#include "experiment/market_fingerprint.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

struct EarlierTrial {
  Json identity;
  int number;
  double sharpe;
};

// Equal positions earn other returns on other dates, or under another fill.
Json IdentityOf(const Json& record, const Json& fill) {
  return Json::array({record.at("first"), record.at("last"), record.at("trades"), fill});
}

// The trial that the summary at `path` records, if it is one at the span of `record`.
std::optional<EarlierTrial> ReadTrial(const fs::path& path, const Portfolio& portfolio,
                                      const Json& record) {
  try {
    const Json summary = Json::parse(ReadFile(path, size_t{1} << 28).value_or(""));
    const Json& trial = summary.at("look");
    if (trial.at("first") > record["last"] || trial.at("last") < record["first"])
      return std::nullopt;
    if (trial.contains("probes") ? !SharesAProbedMarket(portfolio, trial["probes"])
                                 : !SharesAMarket(portfolio, trial.at("prices"))) {
      return std::nullopt;
    }
    constexpr int kMostTrials = 1'000'000;
    return {{IdentityOf(trial, summary.at("market").at("fill")),
             std::clamp(summary.at("evidence").at("looks").get<int>(), 1, kMostTrials),
             trial.at("sharpe").get<double>()}};
  } catch (const Json::exception&) {  // It is not one of our trials.
    return std::nullopt;
  }
}

// Of the sides that were held and, unless they were all whole, of their sizes.
uint32_t ChecksumOf(const Book& book) {
  absl::crc32c_t checksum{0};
  for (const Track& track : book.parts) {
    std::vector<int8_t> sides(track.position.size());
    std::ranges::transform(track.position, sides.begin(),
                           [](double held) { return (held > 0 ? 1 : 0) - (held < 0 ? 1 : 0); });
    checksum = absl::ExtendCrc32c(checksum, BytesOf(sides));
    if (std::ranges::any_of(track.weight,
                            [](float weight) { return weight != 0 && std::abs(weight) != 1; })) {
      checksum = absl::ExtendCrc32c(checksum, BytesOf(track.weight));
    }
  }
  return static_cast<uint32_t>(checksum);
}

}  // namespace

absl::StatusOr<Trial> CountTrial(const fs::path& folder, const Portfolio& portfolio,
                                 const Book& book, double sharpe, const Json& scored_again) {
  const bool again = scored_again.contains("look");
  const uint32_t trades =
      again ? scored_again["look"].at("trades").get<uint32_t>() : ChecksumOf(book);
  const std::vector<Time>& time = portfolio.universe->calendar.time;
  const fs::path parent = fs::canonical(folder).parent_path();
  ABSL_ASSIGN_OR_RETURN(FolderLock turn, FolderLock::Await(parent));
  Trial trial{.turn = std::move(turn),
              .sharpes = {std::isnan(sharpe) ? 0 : sharpe},
              .record = {{"first", time[portfolio.dates.begin]},
                         {"last", time[portfolio.dates.end - 1]},
                         {"trades", trades},
                         {"sharpe", std::isnan(sharpe) ? 0 : sharpe},
                         {"prices", PrintOf(portfolio)}}};

  std::map<Json, EarlierTrial> earlier;  // So that the order of the folders does not matter.
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(parent, unreadable)) {
    const fs::path path = entry.path() / kSummaryFile;
    if (!fs::is_regular_file(path, unreadable)) continue;
    if (const std::optional<EarlierTrial> other = ReadTrial(path, portfolio, trial.record)) {
      EarlierTrial& kept = earlier.try_emplace(other->identity, *other).first->second;
      kept.number = std::max(kept.number, other->number);
      kept.sharpe = std::max(kept.sharpe, other->sharpe);
    }
  }
  const auto same =
      earlier.extract(IdentityOf(trial.record, NameOf(Rules(portfolio.sleeve_settings).fill)));
  trial.number = 1 + static_cast<int>(earlier.size());
  for (const auto& [identity, other] : earlier) {
    trial.number = std::max(trial.number, other.number + 1);
    trial.sharpes.push_back(other.sharpe);
  }
  if (same) trial.number = same.mapped().number;
  if (again) trial.number = scored_again.at("evidence").at("looks").get<int>();
  return trial;
}

}  // namespace apex
