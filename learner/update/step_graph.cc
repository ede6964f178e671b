#include "learner/update/step_graph.h"

#ifdef APEX_CUDA
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDAGuard.h>

#include <mutex>
#include <optional>
#endif

namespace apex {

#ifdef APEX_CUDA

namespace {

// LibTorch's graphs share state, so only one is captured or destroyed at a time.
std::mutex graphs_mutex;

// LibTorch's pool has 32 streams, and a capture would record the work of any thread that shared
// one.
c10::cuda::CUDAStream StreamOfThisThread(c10::Device device) {
  const c10::cuda::CUDAGuard on_device(device);
  thread_local cudaStream_t stream = nullptr;
  if (stream == nullptr) C10_CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return c10::cuda::getStreamFromExternal(stream, on_device.current_device().index());
}

}  // namespace

struct StepGraph::Capture {
  ~Capture() {
    const std::scoped_lock lock(graphs_mutex);
    graph.reset();
  }

  int runs = 0;
  std::optional<at::cuda::CUDAGraph> graph;
};

struct OwnStream::Guard {
  explicit Guard(c10::Device device) : stream(StreamOfThisThread(device)) {}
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
  if (!capture_->graph) {
    const std::scoped_lock lock(graphs_mutex);
    capture_->graph.emplace().capture_begin({0, 0}, cudaStreamCaptureModeThreadLocal);
    step_();  // It is recorded, and not carried out.
    capture_->graph->capture_end();
  }
  capture_->graph->replay();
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
