// The installed Abseil is not instrumented, so ThreadSanitizer would not know that its mutexes
// order anything. These take the place of Abseil's functions, in gRPC too, and tell it.
#include <dlfcn.h>

#include "absl/synchronization/mutex.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __tsan_acquire(void* address);
extern "C" void __tsan_release(void* address);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace {

// Abseil's own function of the same name as the one that holds the address `inside`.
template <typename Signature>
Signature* Original(void* inside) {
  Dl_info own{};
  dladdr(inside, &own);
  return reinterpret_cast<Signature*>(dlsym(RTLD_NEXT, own.dli_sname));
}

[[gnu::noinline]] void* Here() { return __builtin_return_address(0); }

// A condition is tested with the mutex held, by the waiting thread or by one that unlocks it.
auto Marked(absl::Mutex* mutex, const absl::Condition& condition) {
  return [mutex, &condition] {
    __tsan_acquire(mutex);
    const bool holds = condition.Eval();
    __tsan_release(mutex);
    return holds;
  };
}

}  // namespace

namespace absl {
ABSL_NAMESPACE_BEGIN

#ifdef ABSL_HAVE_THREAD_SANITIZER
// Instrumented code calls this function, which the installed library does not export.
void Mutex::Dtor() {}
#endif

void Mutex::lock() {
  static auto* const kOriginal = Original<void(Mutex*)>(Here());
  kOriginal(this);
  __tsan_acquire(this);
}

void Mutex::unlock() {
  static auto* const kOriginal = Original<void(Mutex*)>(Here());
  __tsan_release(this);
  kOriginal(this);
}

bool Mutex::AwaitCommon(const Condition& cond, synchronization_internal::KernelTimeout t) {
  using Await = bool(Mutex*, const Condition&, synchronization_internal::KernelTimeout);
  static auto* const kOriginal = Original<Await>(Here());
  const auto marked = Marked(this, cond);
  __tsan_release(this);
  const bool holds = kOriginal(this, Condition(&marked), t);
  __tsan_acquire(this);
  return holds;
}

bool Mutex::LockWhenCommon(const Condition& cond, synchronization_internal::KernelTimeout t,
                           bool write) {
  using Lock = bool(Mutex*, const Condition&, synchronization_internal::KernelTimeout, bool);
  static auto* const kOriginal = Original<Lock>(Here());
  const auto marked = Marked(this, cond);
  const bool holds = kOriginal(this, Condition(&marked), t, write);
  __tsan_acquire(this);
  return holds;
}

ABSL_NAMESPACE_END
}  // namespace absl
