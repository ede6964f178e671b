// Times the update alone, on one core or one GPU, after checking that device against the CPU.
// usage: update [DEVICE]
#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/randint.h>
#include <ATen/ops/randn.h>
#include <c10/core/InferenceMode.h>

#include <chrono>
#include <cstdio>

#include "learner/update/dqn_update.h"
#include "learner/update/step_graph.h"

namespace apex {
namespace {

struct Workload {
  const char* name;
  int inputs;
  int width;
  int batch;
};

// The same numbers on every device.
class Trial {
 public:
  Trial(const Workload& workload, int agents, at::Device device)
      : shape_{workload.inputs, {workload.width, workload.width}, 3, 1},
        update_(shape_, FirstWeights(agents).to(device), at::ones({agents, workload.inputs}),
                {.batch_size = workload.batch}),
        graph_(device, [this] { update_.Step(0); }) {
    const Batch& batch = update_.batch();
    batch.observations.copy_(at::randn(batch.observations.sizes()));
    batch.actions.copy_(at::randint(3, batch.actions.sizes()));
    batch.returns.copy_(at::randn(batch.returns.sizes()));
    batch.discounts.fill_(0.9);
    batch.weights.fill_(1);
    batch.learning_rate.fill_(1e-4);
    batch.l1.fill_(1e-3);
  }

  // Returns the loss, which waits for the device.
  double Run(int steps) {
    for (int step = 0; step < steps; ++step) graph_.Run();
    return update_.Vitals().loss;
  }

 private:
  at::Tensor FirstWeights(int agents) const {
    at::manual_seed(1);
    return at::randn({agents, shape_.Size()}).mul(0.1);
  }

  NetworkShape shape_;
  DqnUpdate update_;
  StepGraph graph_;
};

int Run(at::Device device) {
  at::set_num_threads(1);
  at::Context::setFlushDenormal(true);
  const c10::InferenceMode no_autograd;
  const OwnStream stream(device);
  for (const Workload& workload : {Workload{"small", 32, 64, 64}, {"paper", 64, 128, 512}}) {
    if (!device.is_cpu()) {
      const double here = Trial(workload, 4, at::kCPU).Run(20);
      const double there = Trial(workload, 4, device).Run(20);
      std::printf("%s: the loss after 20 steps is %.6f, and %.6f on the CPU\n", workload.name,
                  there, here);
      if (!(std::abs(there / here - 1) < 1e-3)) return 1;
    }
    for (const int agents : device.is_cpu() ? std::array{1, 4, 8} : std::array{8, 256, 2048}) {
      Trial trial(workload, agents, device);
      constexpr int kSteps = 100;
      trial.Run(kSteps);
      const auto start = std::chrono::steady_clock::now();
      double samples = 0;
      std::chrono::duration<double> spent{};
      for (; spent.count() < 1; spent = std::chrono::steady_clock::now() - start) {
        trial.Run(kSteps);
        samples += static_cast<double>(kSteps) * agents * workload.batch;
      }
      std::printf("update, %s, %4d agents: %12.0f samples/s\n", workload.name, agents,
                  samples / spent.count());
    }
  }
  return 0;
}

}  // namespace
}  // namespace apex

int main(int argc, char** argv) try {
  return apex::Run(at::Device(argc > 1 ? argv[1] : "cpu"));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
