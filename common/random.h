// Random numbers derived from counters, so that no result depends on which process or thread
// asks for them, or when.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace apex {

// Each purpose gets its own stream of numbers, even where the seed and counters are the same.
enum class Purpose : uint8_t {
  kWeights,
  kActing,
  kSampling,
  kCoin,
  kTiming,
  kBootstrap,
  kSynth,
  kSearch,
  kImportance
};

// SplitMix64. It is a UniformRandomBitGenerator, so the standard distributions accept it.
class Random {
 public:
  using result_type = uint64_t;

  Random(Purpose purpose, std::initializer_list<int64_t> counters)
      : state_(static_cast<uint64_t>(purpose)) {
    for (const int64_t counter : counters) state_ = (*this)() ^ static_cast<uint64_t>(counter);
    state_ = (*this)();
  }

  static constexpr uint64_t min() { return 0; }
  static constexpr uint64_t max() { return UINT64_MAX; }

  uint64_t operator()() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  // In [0, 1).
  double Uniform() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }

  // In [0, count).
  int Below(int count) { return static_cast<int>(Uniform() * count); }

 private:
  uint64_t state_;
};

}  // namespace apex
