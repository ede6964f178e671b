// An array that never changes, so that copies of it can share one piece of memory.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

namespace apex {

template <typename T>
class SharedArray : public std::span<const T> {
 public:
  SharedArray() = default;
  SharedArray(std::vector<T> values)  // NOLINT(google-explicit-constructor)
      : SharedArray(std::make_shared<const std::vector<T>>(std::move(values))) {}
  // `owner` keeps `values` alive.
  SharedArray(std::span<const T> values, std::shared_ptr<const void> owner)
      : std::span<const T>(values), owner_(std::move(owner)) {}

  using const_iterator = std::span<const T>::iterator;  // NOLINT(readability-identifier-naming)

  bool operator==(const SharedArray& other) const { return std::ranges::equal(*this, other); }

 private:
  explicit SharedArray(const std::shared_ptr<const std::vector<T>>& values)
      : SharedArray(*values, values) {}

  std::shared_ptr<const void> owner_;
};

}  // namespace apex
