#include "market/reader/formats/decoder.h"

namespace apex {

absl::StatusOr<std::unique_ptr<Decoder>> Decoder::Open(std::string_view bytes,
                                                       const std::string& encoding) {
  auto decoder = std::make_unique<Decoder>();
  UErrorCode error = U_ZERO_ERROR;
  int32_t mark = 0;
  const char* marked =
      ucnv_detectUnicodeSignature(bytes.data(), static_cast<int32_t>(bytes.size()), &mark, &error);
  decoder->bytes_ = bytes.substr(mark);
  decoder->encoding_ = marked != nullptr ? marked : encoding;
  decoder->from_.adoptInstead(ucnv_open(decoder->encoding_.c_str(), &error));
  decoder->to_.adoptInstead(ucnv_open("utf-8", &error));
  if (error > U_ZERO_ERROR) return BadInput("data.encoding names no known encoding: ", encoding);
  ucnv_setToUCallBack(decoder->from_.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &error);
  return decoder;
}

absl::Status Decoder::Append(size_t size, std::string& text) {
  if (done_) return absl::OkStatus();
  const size_t before = text.size();
  text.resize(before + std::min(size, 3 * bytes_.size() + sizeof(pivot_) * 2));
  char* target = text.data() + before;
  const char* source = std::to_address(bytes_.begin());
  UErrorCode error = U_ZERO_ERROR;
  ucnv_convertEx(to_.getAlias(), from_.getAlias(), &target, text.data() + text.size(), &source,
                 source + bytes_.size(), pivot_.data(), &pivot_source_, &pivot_target_,
                 pivot_.data() + pivot_.size(), /*reset=*/0, /*flush=*/1, &error);
  bytes_.remove_prefix(source - bytes_.data());
  text.resize(target - text.data());
  done_ = error != U_BUFFER_OVERFLOW_ERROR;
  if (!done_ || error <= U_ZERO_ERROR) return absl::OkStatus();
  return BadInput("it is not ", encoding_, " text; name its encoding, as in ",
                  "--set data.encoding=windows-1252 (or gbk, or shift_jis)");
}

}  // namespace apex
