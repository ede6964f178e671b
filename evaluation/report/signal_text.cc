#include "evaluation/report/signal_text.h"

#include "evaluation/report/csv_files.h"
#include "evaluation/report/figures.h"

namespace apex {
namespace {

std::string Text(const Json& signal, const char* key) { return signal[key].get<std::string>(); }

std::string Needs(const Json& signal) {
  return RuleInWords({{"kind", signal.value("kind", "swing")}, {"threshold", signal["threshold"]}});
}

std::string Votes(const Json& signal) {
  const auto count = [&](const char* key, const char* side) {
    return signal[key][side].get<int>();
  };
  if (signal["style"] == "swing") {
    return absl::StrCat(
        count("votes", "long"), " long, ", count("votes", "out"), " out",
        count("votes", "short") > 0 ? absl::StrCat(", ", count("votes", "short"), " short") : "");
  }
  const auto share = [&](const char* own, const char* side) {
    const char* key = signal["kind"] == "full" ? "votes" : own;
    return absl::StrCat(count(key, side), " of ",
                        count(key, "long") + count(key, "short") + count(key, "out"), " ", side);
  };
  return share("only_long_votes", "long") + ", " + share("only_short_votes", "short");
}

// HOLD alone does not tell someone who owns nothing what to do.
std::string Advice(const Json& signal, const char* key) {
  if (signal[key] != "HOLD") return Text(signal, key);
  return key == std::string_view("if_out") ? "stay out" : "HOLD";
}

// "return 1 bar ago (up), RSI(14) (down)"
std::string Why(const Json& signal) {
  return absl::StrJoin(signal["drivers"], ", ", [](std::string* out, const Json& driver) {
    absl::StrAppend(out, Text(driver, "input"), driver["effect"] > 0 ? " (up)" : " (down)");
  });
}

// Whether the model is just long or out.
bool IsBinary(const Json& signal) { return signal["q_values"].contains("swing"); }

// "if short, go out; if out, stay; if long, stay"
std::string Targets(const Json& signal) {
  if (IsBinary(signal))
    return absl::StrCat("If out, ", Advice(signal, "if_out"), "; if long, ",
                        Advice(signal, "if_long"), ",");
  const Json& targets = signal["targets"];
  const auto agrees = [&](const Json& each) { return each["position"] == signal["position"]; };
  if (std::ranges::all_of(targets, agrees))
    return absl::StrCat("Whatever you hold, be ", PositionInWords(signal["position"]));
  return "If " +
         absl::StrJoin(targets, "; if ",
                       [](std::string* out, const Json& each) {
                         absl::StrAppend(out, PositionInWords(each["held"]),
                                         each["held"] == each["position"]
                                             ? ", stay"
                                             : ", go " + PositionInWords(each["position"]));
                       }) +
         ",";
}

std::vector<std::string> ModelLine(const Json& signal) {
  return {"Model", "trained on bars until " + Text(signal, "trained_until")};
}

std::string OneSymbol(const Json& signal) {
  const bool replayed = signal.contains("replayed_from");
  const std::string symbol = Text(signal, "symbol");
  const std::string action = replayed ? Targets(signal) : Text(signal, "action");
  TextTable lines;
  if (signal["style"] == "swing") {
    const std::string change =
        absl::StrCat(PositionInWords(signal["held"]), " now, ", PositionInWords(signal["position"]),
                     " after the ", Text(signal, "fill"), " fill");
    lines.push_back(
        {replayed ? "Replay" : "Position",
         replayed ? absl::StrCat("trading since ", Text(signal, "replayed_from"), ", the model is ",
                                 change, "; state your own holding with --position")
                  : change});
  } else {
    lines.push_back({"For", "the trading day after " + Text(signal, "time") + ", open to close"});
  }
  if (signal["weight"] != signal["position"]) {
    lines.push_back({"Size", Percent(signal["weight"].get<double>()) + " of the account"});
  }
  if (!signal["drivers"].empty())
    lines.push_back({"Why", "its wish to hold is moved most by " + Why(signal)});
  lines.push_back({"Votes", Votes(signal) + "; " + Needs(signal)});
  for (const Json& line : signal["suspicious"])
    lines.push_back({"Suspicious", line.get<std::string>()});
  lines.push_back(ModelLine(signal));
  return Printable(absl::StrCat(symbol, symbol.empty() ? "" : ": ", action, " after the bar of ",
                                Text(signal, "last_bar"), " (close ", signal["close"].get<double>(),
                                ")\n")) +
         Aligned(lines);
}

const Json& FirstAdvised(const Json& signals) {
  return *std::ranges::find_if(signals,
                               [](const Json& signal) { return !signal["position"].is_null(); });
}

// A row for each symbol with advice, of its name and what `cells_of` gives; then notes on the rest.
std::string Listing(const Json& signals, const Strings& headings, auto cells_of,
                    TextTable last_notes) {
  TextTable table = {headings};
  TextTable notes;
  Strings suspicious;
  for (const Json& signal : signals) {
    if (signal["position"].is_null()) {
      notes.push_back({"No advice", Text(signal, "symbol") + ": " + Text(signal, "refusal")});
      continue;
    }
    table.push_back({Text(signal, "symbol"), Text(signal, "last_bar"),
                     absl::StrCat(signal["close"].get<double>())});
    std::ranges::copy(cells_of(signal), std::back_inserter(table.back()));
    if (!signal["suspicious"].empty()) suspicious.push_back(Text(signal, "symbol"));
  }
  table.front().insert(table.front().begin(), {"Symbol", "Last bar", "Close"});
  if (!suspicious.empty())
    notes.push_back({"Suspicious", Listed(suspicious) + "; see `apex inspect`"});
  last_notes.push_back(ModelLine(FirstAdvised(signals)));
  notes.insert(notes.end(), last_notes.begin(), last_notes.end());
  return Aligned(table) + "\n" + Aligned(notes);
}

std::string Basket(const Json& signals) {
  const Json& advised = FirstAdvised(signals);
  const Strings needs = {"Votes", Needs(advised)};
  const auto driver = [](const Json& signal) {
    return signal["drivers"].empty() ? "" : Text(signal["drivers"][0], "input");
  };
  if (advised["style"] != "swing") {
    return Listing(signals, {"Next day", "Votes", "Moved most by"},
                   [&](const Json& signal) {
                     return Strings{Text(signal, "action"), Votes(signal), driver(signal)};
                   },
                   {needs});
  }
  Strings headings;
  for (const Json& each : advised["targets"])
    headings.push_back("If " + PositionInWords(each["held"]));
  headings.insert(headings.end(), {"Replay", "Votes", "Moved most by"});
  const auto cells_of = [&](const Json& signal) {
    Strings cells;
    for (const Json& each : signal["targets"]) cells.push_back(PositionInWords(each["position"]));
    if (IsBinary(signal)) cells = {Advice(signal, "if_out"), Advice(signal, "if_long")};
    cells.insert(cells.end(),
                 {PositionInWords(signal["held"]) + " to " + PositionInWords(signal["position"]),
                  Votes(signal), driver(signal)});
    return cells;
  };
  return Listing(signals, headings, cells_of,
                 {{"Replay", "the model's own position, now and after the next fill"}, needs});
}

std::string Units(const Json& units) { return absl::StrFormat("%.10g", units.get<double>()); }

}  // namespace

std::string SignalsText(const Json& signals) {
  return signals.size() == 1 ? OneSymbol(signals.front()) : Basket(signals);
}

std::string OrdersText(const Json& orders) {
  const auto cells_of = [](const Json& signal) {
    const auto order = signal["order"].get<double>();
    return Strings{
        PositionInWords(signal["position"]), Units(signal["units_held"]),
        Units(signal["units_wanted"]),
        order == 0 ? "none" : absl::StrCat(order > 0 ? "BUY " : "SELL ", Units(std::abs(order)))};
  };
  TextTable notes;
  for (const Json& holding : orders["unpriced"]) {
    notes.push_back(
        {"No prices", absl::StrCat(Text(holding, "symbol"), ": its ", Units(holding["units"]),
                                   " units are left alone, and are not counted in the equity")});
  }
  notes.push_back(
      {"Account", absl::StrCat("equity ", Show(orders["equity"], Unit::kMoney), "; cash ",
                               Show(orders["cash"], Unit::kMoney), " now, and about ",
                               Show(orders["cash_after"], Unit::kMoney), " after these orders")});
  const Json& advised = FirstAdvised(orders["signals"]);
  notes.push_back(
      {"Orders",
       absl::StrCat("sized at the last close, for ",
                    advised.contains("fill") ? "the " + Text(advised, "fill") + " fill"
                                             : "the next day's open, and to be undone at its close",
                    "; none is sent")});
  return Listing(orders["signals"], {"Target", "Held", "Wanted", "Order"}, cells_of, notes);
}

std::string OrdersCsv(const Json& orders) {
  CsvRows rows;
  rows.text() = "symbol,time,close,position,units_held,units_wanted,order,note\n";
  const auto add = [&](const Json& entry, double held, std::string_view note) {
    rows.Start(CsvCell(Text(entry, "symbol"))).Text(entry.value("time", ""));
    for (const char* key : {"close", "position"})
      rows.Text(entry.contains(key) && !entry[key].is_null() ? entry[key].dump() : "");
    rows.Exact(held)
        .Exact(entry.value("units_wanted", held))
        .Exact(entry.value("order", 0.0))
        .Text(CsvCell(note))
        .End();
  };
  for (const Json& signal : orders["signals"])
    add(signal, signal.value("units_held", 0.0), signal.value("refusal", ""));
  for (const Json& holding : orders["unpriced"])
    add(holding, holding["units"].get<double>(), "there are no prices for it");
  return std::move(rows.text());
}

}  // namespace apex
