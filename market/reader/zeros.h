// Columns for millions of rows.
#pragma once

#include <sys/mman.h>

#include <memory>
#include <vector>

namespace apex {

// Asks for huge pages: touching small ones for the first time costs more than parsing into them.
template <typename T>
std::vector<T> Zeros(size_t count) {
  constexpr size_t kHugePage = size_t{1} << 21;
  std::vector<T> values;
  values.reserve(count);
  void* start = values.data();
  size_t bytes = count * sizeof(T);
  if (std::align(kHugePage, kHugePage, start, bytes)) madvise(start, bytes, MADV_HUGEPAGE);
  values.resize(count);
  return values;
}

}  // namespace apex
