// `apex synth` writes a made-up market whose best policy is known.
#include "market/synth.h"

#include <iostream>

#include "cli/commands.h"
#include "common/storage/files.h"

namespace apex {
namespace {

struct Arguments {
  SynthOptions options;
  int minutes = kDay / kMinute;
  std::filesystem::path out;
};

template <typename Choice>
void AddChoice(CLI::App& command, const std::string& flag, Choice& choice,
               const std::string& help) {
  constexpr auto kNames = NamesOf(Choice{});
  const std::vector<std::string> names(kNames.begin(), kNames.end());
  const auto choose = [&choice, names](const std::string& name) {
    choice = static_cast<Choice>(std::ranges::find(names, name) - names.begin());
  };
  command.add_option_function<std::string>(flag, choose, help)
      ->check(CLI::IsMember(names))
      ->default_str(names.front());
}

absl::Status WriteMarket(Arguments& arguments) {
  arguments.options.interval = arguments.minutes * kMinute;
  if (static_cast<double>(arguments.options.interval * arguments.options.bars) > 7999 * kYear) {
    return BadInput("so many bars would run past the year 9999; lower --minutes");
  }
  const SynthMarket market = Synthesize(arguments.options);
  if (!std::ranges::all_of(market.bars.close, [](double close) { return std::isnormal(close); })) {
    return BadInput("prices overflow; lower --drift, --volatility or --bars");
  }
  if (arguments.out.empty()) {
    std::cout << ToCsv(market);
    return absl::OkStatus();
  }
  ABSL_RETURN_IF_ERROR(CheckNewFile(arguments.out));
  return WriteFile(arguments.out, ToCsv(market));
}

}  // namespace

ProgramBody DeclareSynth(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  SynthOptions& options = arguments->options;
  command.add_option("--out", arguments->out, "The CSV file to make; otherwise standard output")
      ->type_name("FILE");
  AddChoice(command, "--pattern", options.pattern, "What predicts the next return");
  AddChoice(command, "--noise", options.noise, "The shape of the rest");
  command.option_defaults()->always_capture_default();
  command.add_option("--bars", options.bars, "How many")->check(CLI::Range(1, 10'000'000));
  command.add_option("--seed", options.seed, "Decides the prices");
  command.add_option("--minutes", arguments->minutes, "Between bars")
      ->check(CLI::Range(1, 1'000'000));
  command.add_option("--volatility", options.volatility, "Per bar")->check(CLI::Range(0.0, 0.5));
  command.add_option("--drift", options.drift, "Added to each log return")
      ->check(CLI::Range(-0.1, 0.1));
  command
      .add_option("--overnight", options.overnight, "The share of variance between close and open")
      ->check(CLI::Range(0.0, 1.0));
  return [arguments] { return WriteMarket(*arguments); };
}

}  // namespace apex
