#include "learner/step_graph.h"

#ifdef APEX_CUDA
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDAGuard.h>
#endif

namespace apex {

#ifdef APEX_CUDA

struct StepGraph::Capture {
  int runs = 0;
  at::cuda::CUDAGraph graph;
};

struct OwnStream::Guard {
  explicit Guard(c10::Device device)
      : stream(c10::cuda::getStreamFromPool(false, device.index())) {}
  c10::cuda::CUDAStreamGuard stream;
};

StepGraph::StepGraph(c10::Device device, std::function<void()> step) : step_(std::move(step)) {
  if (device.is_cuda()) capture_ = std::make_unique<Capture>();
}

void StepGraph::Run() {
  // The libraries set themselves up in their first calls, which a capture does not allow.
  constexpr int kWarmUps = 3;
  if (!capture_ || capture_->runs < kWarmUps) {
    step_();
    if (capture_) ++capture_->runs;
    return;
  }
  if (capture_->runs == kWarmUps) {
    ++capture_->runs;
    capture_->graph.capture_begin({0, 0}, cudaStreamCaptureModeThreadLocal);
    step_();  // It is recorded, and not carried out.
    capture_->graph.capture_end();
  }
  capture_->graph.replay();
}

OwnStream::OwnStream(c10::Device device) {
  if (device.is_cuda()) guard_ = std::make_unique<Guard>(device);
}

#else

struct StepGraph::Capture {};
struct OwnStream::Guard {};
StepGraph::StepGraph(c10::Device, std::function<void()> step) : step_(std::move(step)) {}
void StepGraph::Run() { step_(); }
OwnStream::OwnStream(c10::Device) {}

#endif

StepGraph::~StepGraph() = default;
OwnStream::~OwnStream() = default;

}  // namespace apex
