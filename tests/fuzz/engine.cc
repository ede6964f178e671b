#include "tests/fuzz/engine.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <utility>

#include "common/program.h"
#include "common/random.h"
#include "common/storage/files.h"

namespace apex {
namespace {

constexpr size_t kLongestInput = 4096;
constexpr unsigned kHangSeconds = 60;

std::array<bool, size_t{1} << 18> edges_seen;
size_t last_place = 0;
int edges = 0;

// For the signal handler.
std::string_view current_input;
std::string crash_file;

void SaveInput(int) {
  constexpr std::string_view kNote = "\nThe input is saved for --replay as ";
  const int file = creat(crash_file.c_str(), 0644);
  std::ignore = write(file, current_input.data(), current_input.size());
  std::ignore = write(STDERR_FILENO, kNote.data(), kNote.size());
  std::ignore = write(STDERR_FILENO, crash_file.data(), crash_file.size());
  std::ignore = write(STDERR_FILENO, "\n", 1);
  _exit(1);
}

// Whether the input reached new code.
bool Try(const FuzzTarget& target, std::string_view input) {
  // In memory of just its size, so that a read past its end is seen.
  const std::vector<char> exact(input.begin(), input.end());
  const int before = edges;
  current_input = input;
  last_place = 0;
  alarm(kHangSeconds);
  target.run({exact.data(), exact.size()});
  alarm(0);
  return edges > before;
}

std::string Mutated(const FuzzTarget& target, const std::vector<std::string>& corpus,
                    Random& random) {
  const auto below = [&](size_t count) -> size_t { return random.Below(static_cast<int>(count)); };
  const auto any = [&](const std::vector<std::string>& list) { return list[below(list.size())]; };
  const auto part = [&](const std::string& text) {
    const size_t start = below(text.size());
    return text.substr(start, 1 + below(40));
  };
  std::string input = any(corpus);
  for (int edits = 1 << below(3); edits > 0; --edits) {
    std::string piece;
    const size_t kind = below(7);
    if (kind == 0) piece = {static_cast<char>(below(256))};
    if (kind == 1) piece = {static_cast<char>('0' + below(10))};
    if (kind == 2) piece = part(any(corpus));
    if (kind == 3) piece.assign(1 + below(24), input[below(input.size())]);
    if (kind >= 5) piece = target.words.empty() ? part(input) : any(target.words);
    const size_t place = below(input.size() + 1);
    input.replace(place, below(piece.empty() ? 24 : 3), piece);
  }
  return input.substr(0, kLongestInput);
}

struct Arguments {
  int runs = 1000;
  double seconds = 0;
  int64_t seed = 1;
  std::string target;
  std::string replay;
};

void Fuzz(const FuzzTarget& target, const Arguments& arguments, double seconds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  edges_seen = {};
  edges = 0;
  Random random(Purpose::kSynth, {arguments.seed});
  std::vector<std::string> corpus = target.seeds;
  for (const std::string& seed : corpus) Try(target, seed);
  int64_t runs = 0;
  for (; seconds > 0 ? std::chrono::steady_clock::now() < end
                     : runs < int64_t{arguments.runs} * target.weight;
       ++runs) {
    std::string input = Mutated(target, corpus, random);
    if (Try(target, input)) corpus.push_back(std::move(input));
  }
  std::cout << target.name << ": " << runs << " inputs from seed " << arguments.seed << ", "
            << edges << " edges\n"
            << std::flush;
}

absl::Status Run(const Arguments& arguments) {
  std::vector<FuzzTarget> targets = FuzzTargets();
  if (!arguments.target.empty()) {
    std::erase_if(targets, [&](const FuzzTarget& each) { return each.name != arguments.target; });
  }
  if (targets.empty()) return BadInput("there is no target ", arguments.target);
  std::signal(SIGABRT, SaveInput);
  std::signal(SIGALRM, SaveInput);
  for (const FuzzTarget& target : targets) {
    crash_file = std::filesystem::absolute("crash-" + target.name);
    if (arguments.replay.empty()) {
      Fuzz(target, arguments, arguments.seconds / static_cast<double>(targets.size()));
    } else {
      ABSL_ASSIGN_OR_RETURN(const std::string input, ReadFile(arguments.replay, size_t{1} << 24));
      Try(target, input);
    }
  }
  return absl::OkStatus();
}

ProgramBody Declare(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("--runs", arguments->runs, "Inputs for each target");
  command.add_option("--seconds", arguments->seconds, "Run for this long in all instead");
  command.add_option("--seed", arguments->seed);
  command.add_option("--target", arguments->target, "Only this one");
  command.add_option("--replay", arguments->replay, "Try only the input in this file");
  return [arguments] { return Run(*arguments); };
}

}  // namespace

void Require(bool holds, std::string_view promise) {
  if (holds) return;
  std::cerr << "Broken promise: " << promise << '\n';
  std::abort();
}

}  // namespace apex

// The sanitizers and the compiler fix these names.
// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage)
extern "C" {

void __sanitizer_cov_trace_pc() {
  // Counted from this function, so that where the program is loaded does not matter.
  const size_t place = reinterpret_cast<size_t>(__builtin_return_address(0)) -
                       reinterpret_cast<size_t>(&__sanitizer_cov_trace_pc);
  const size_t edge = place ^ (std::exchange(apex::last_place, place) >> 1);
  if (!std::exchange(apex::edges_seen[edge % apex::edges_seen.size()], true)) ++apex::edges;
}

// The leak check needs ptrace, which containers often forbid.
const char* __asan_default_options() { return "abort_on_error=1:detect_leaks=0"; }
const char* __ubsan_default_options() { return "abort_on_error=1:print_stacktrace=1"; }
}
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)

int main(int argc, char** argv) {
  return apex::RunProgram(argc, argv, "Fuzzes parsers under sanitizers", apex::Declare);
}
