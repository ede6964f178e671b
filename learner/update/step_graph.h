// Runs one step again and again. On CUDA its kernels are captured as a graph, and then launched
// with one call. Anywhere else it is simply called.
#pragma once

#include <c10/core/Device.h>

#include <functional>
#include <memory>

namespace apex {

class StepGraph {
 public:
  // `step` must read and write the same tensors every time, and never wait for the device.
  StepGraph(c10::Device device, std::function<void()> step);
  ~StepGraph();

  void Run();

 private:
  struct Capture;

  std::function<void()> step_;
  std::unique_ptr<Capture> capture_;
};

// While it lives, this thread's work on a CUDA device has a stream of its own. A capture needs one,
// and groups on other threads then run beside it.
class OwnStream {
 public:
  explicit OwnStream(c10::Device device);
  ~OwnStream();

 private:
  struct Guard;

  std::unique_ptr<Guard> guard_;
};

}  // namespace apex
