// One core's peak rate of fused multiply-adds, at the widest vectors that it has.
#include <benchmark/benchmark.h>
#include <immintrin.h>

namespace apex {
namespace {

// Enough independent sums to hide the latency of two pipelines.
constexpr int kSums = 12;
constexpr int kRepeats = 100'000;

// Each returns the operations done. The empty assembly keeps every sum in a register of its own.
[[gnu::target("avx512f")]] int Wide() {
  __m512 sums[kSums] = {};
  const __m512 factor = _mm512_set1_ps(0.5);
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
#pragma GCC unroll 12
    for (__m512& sum : sums) {
      sum = _mm512_fmadd_ps(factor, factor, sum);
      asm volatile("" : "+v"(sum));
    }
  }
  return kRepeats * kSums * 2 * 16;
}

[[gnu::target("fma")]] int Narrow() {
  __m256 sums[kSums] = {};
  const __m256 factor = _mm256_set1_ps(0.5);
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
#pragma GCC unroll 12
    for (__m256& sum : sums) {
      sum = _mm256_fmadd_ps(factor, factor, sum);
      asm volatile("" : "+x"(sum));
    }
  }
  return kRepeats * kSums * 2 * 8;
}

void FmaPeak(benchmark::State& state) {
  if (!__builtin_cpu_supports("fma")) state.SkipWithMessage("this processor has no FMA");
  double operations = 0;
  while (state.KeepRunning()) operations += __builtin_cpu_supports("avx512f") ? Wide() : Narrow();
  state.counters["flops"] = {operations, benchmark::Counter::kIsRate};
}
BENCHMARK(FmaPeak);

}  // namespace
}  // namespace apex
