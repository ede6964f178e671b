// Turns a file's bytes into UTF-8 a piece at a time, so that a long file is never held twice.
#pragma once

#include <unicode/ucnv.h>

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "common/status.h"

namespace apex {

class Decoder {
 public:
  // A byte-order mark wins over `encoding`. The bytes must outlive the decoder.
  static absl::StatusOr<std::unique_ptr<Decoder>> Open(std::string_view bytes,
                                                       const std::string& encoding);

  // Appends at most `size` bytes to `text`.
  absl::Status Append(size_t size, std::string& text);
  bool done() const { return done_; }

 private:
  std::string_view bytes_;
  std::string encoding_;
  bool done_ = false;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_source_ = pivot_.data();
  UChar* pivot_target_ = pivot_.data();
};

}  // namespace apex
