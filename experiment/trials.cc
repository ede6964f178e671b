#include "experiment/trials.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "absl/crc/crc32c.h"
#include "common/storage/files.h"
#include "common/storage/packed.h"
#include "experiment/market_fingerprint.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

struct EarlierLook {
  Json identity;
  int number;
  double sharpe;
};

// Equal positions earn other returns on other dates, or under another fill.
Json IdentityOf(const Json& record, const Json& fill) {
  return Json::array({record.at("first"), record.at("last"), record.at("trades"), fill});
}

// The look that the summary at `path` records, if it is one at the span of `record`.
std::optional<EarlierLook> ReadLook(const fs::path& path, const Portfolio& portfolio,
                                    const Json& record) {
  try {
    const Json summary = Json::parse(ReadFile(path, size_t{1} << 28).value_or(""));
    const Json& look = summary.at("look");
    if (look.at("first") > record["last"] || look.at("last") < record["first"]) return std::nullopt;
    if (look.contains("probes") ? !SharesAProbedMarket(portfolio, look["probes"])
                                : !SharesAMarket(portfolio, look.at("prices"))) {
      return std::nullopt;
    }
    constexpr int kMostLooks = 1'000'000;
    return {{IdentityOf(look, summary.at("market").at("fill")),
             std::clamp(summary.at("evidence").at("looks").get<int>(), 1, kMostLooks),
             look.at("sharpe").get<double>()}};
  } catch (const Json::exception&) {  // It is not one of our looks.
    return std::nullopt;
  }
}

}  // namespace

absl::StatusOr<Look> TakeLook(const fs::path& folder, const Portfolio& portfolio,
                              const Tracks& tracks, double sharpe) {
  absl::crc32c_t trades{0};
  for (const Track* track : tracks) trades = absl::ExtendCrc32c(trades, BytesOf(track->position));
  const std::vector<Time>& time = portfolio.universe->calendar.time;
  const fs::path parent = fs::canonical(folder).parent_path();
  ABSL_ASSIGN_OR_RETURN(FolderLock turn, FolderLock::Await(parent));
  Look look{.turn = std::move(turn),
            .sharpes = {std::isnan(sharpe) ? 0 : sharpe},
            .record = {{"first", time[portfolio.dates.begin]},
                       {"last", time[portfolio.dates.end - 1]},
                       {"trades", static_cast<uint32_t>(trades)},
                       {"sharpe", std::isnan(sharpe) ? 0 : sharpe},
                       {"prices", PrintOf(portfolio)}}};

  std::map<Json, EarlierLook> earlier;  // So that the order of the folders does not matter.
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(parent, unreadable)) {
    const fs::path path = entry.path() / "summary.json";
    if (!fs::is_regular_file(path, unreadable)) continue;
    if (const std::optional<EarlierLook> other = ReadLook(path, portfolio, look.record)) {
      EarlierLook& kept = earlier.try_emplace(other->identity, *other).first->second;
      kept.number = std::max(kept.number, other->number);
      kept.sharpe = std::max(kept.sharpe, other->sharpe);
    }
  }
  const auto same =
      earlier.extract(IdentityOf(look.record, NameOf(Rules(portfolio.sleeve_settings).fill)));
  look.number = 1 + static_cast<int>(earlier.size());
  for (const auto& [identity, other] : earlier) {
    look.number = std::max(look.number, other.number + 1);
    look.sharpes.push_back(other.sharpe);
  }
  if (same) look.number = same.mapped().number;
  return look;
}

}  // namespace apex
