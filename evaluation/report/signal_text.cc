#include "evaluation/report/signal_text.h"

#include "common/text.h"

namespace apex {
namespace {

std::string Text(const Json& signal, const char* key) { return signal[key].get<std::string>(); }

std::string Needs(const Json& signal) {
  const auto threshold = signal["threshold"].get<double>();
  return absl::StrCat(
      signal["style"] == "swing" ? "a change" : "the " + Text(signal, "kind") + " ensemble",
      " needs ", threshold == 1 ? "all" : absl::StrCat("over ", 100 * threshold, "%"));
}

std::string Votes(const Json& signal) {
  const auto count = [&](const char* key, const char* side) {
    return signal[key][side].get<int>();
  };
  if (signal["style"] == "swing") {
    return absl::StrCat(count("votes", "long"), " long, ", count("votes", "out"), " out");
  }
  const auto share = [&](const char* own, const char* side) {
    const char* key = signal["kind"] == "full" ? "votes" : own;
    return absl::StrCat(count(key, side), " of ",
                        count(key, "long") + count(key, "short") + count(key, "out"), " ", side);
  };
  return share("only_long_votes", "long") + ", " + share("only_short_votes", "short");
}

std::string Stance(const Json& position) { return position == 1 ? "long" : "out"; }

// HOLD alone does not tell someone who owns nothing what to do.
std::string Advice(const Json& signal, const char* key) {
  if (signal[key] != "HOLD") return Text(signal, key);
  return key == std::string_view("if_out") ? "stay out" : "HOLD";
}

std::vector<std::string> ModelLine(const Json& signal) {
  return {"Model", "trained on bars until " + Text(signal, "trained_until")};
}

std::string OneSymbol(const Json& signal) {
  const bool replayed = signal.contains("replayed_from");
  const std::string symbol = Text(signal, "symbol");
  const std::string action = replayed ? absl::StrCat("If out, ", Advice(signal, "if_out"),
                                                     "; if long, ", Advice(signal, "if_long"), ",")
                                      : Text(signal, "action");
  TextTable lines;
  if (signal["style"] == "swing") {
    const std::string change =
        absl::StrCat(Stance(signal["held"]), " now, ", Stance(signal["position"]), " after the ",
                     Text(signal, "fill"), " fill");
    lines.push_back(
        {replayed ? "Replay" : "Position",
         replayed ? absl::StrCat("trading since ", Text(signal, "replayed_from"), ", the model is ",
                                 change, "; state your own holding with --position")
                  : change});
  } else {
    lines.push_back({"For", "the trading day after " + Text(signal, "time") + ", open to close"});
  }
  lines.push_back({"Votes", Votes(signal) + "; " + Needs(signal)});
  for (const Json& line : signal["suspicious"])
    lines.push_back({"Suspicious", line.get<std::string>()});
  lines.push_back(ModelLine(signal));
  return Printable(absl::StrCat(symbol, symbol.empty() ? "" : ": ", action, " after the bar of ",
                                Text(signal, "last_bar"), " (close ", signal["close"].get<double>(),
                                ")\n")) +
         Aligned(lines);
}

std::string Basket(const Json& signals) {
  const Json& advised = *std::ranges::find_if(
      signals, [](const Json& signal) { return !signal["position"].is_null(); });
  const bool swing = advised["style"] == "swing";
  TextTable table = {{"Symbol", "Last bar", "Close"}};
  const auto append = [&](std::initializer_list<std::string> cells) {
    table.back().insert(table.back().end(), cells);
  };
  swing ? append({"If out", "If long", "Replay", "Votes"}) : append({"Next day", "Votes"});
  TextTable notes;
  std::vector<std::string> suspicious;
  for (const Json& signal : signals) {
    if (signal["position"].is_null()) {
      notes.push_back({"No advice", Text(signal, "symbol") + ": " + Text(signal, "refusal")});
      continue;
    }
    table.push_back({Text(signal, "symbol"), Text(signal, "last_bar"),
                     absl::StrCat(signal["close"].get<double>())});
    swing ? append({Advice(signal, "if_out"), Advice(signal, "if_long"),
                    Stance(signal["held"]) + " to " + Stance(signal["position"]), Votes(signal)})
          : append({Text(signal, "action"), Votes(signal)});
    if (!signal["suspicious"].empty()) suspicious.push_back(Text(signal, "symbol"));
  }
  if (!suspicious.empty()) {
    notes.push_back({"Suspicious", Listed(suspicious) + "; see `apex inspect`"});
  }
  if (swing) notes.push_back({"Replay", "the model's own position, now and after the next fill"});
  notes.push_back({"Votes", Needs(advised)});
  notes.push_back(ModelLine(advised));
  return Aligned(table) + "\n" + Aligned(notes);
}

}  // namespace

std::string SignalsText(const Json& signals) {
  return signals.size() == 1 ? OneSymbol(signals.front()) : Basket(signals);
}

}  // namespace apex
