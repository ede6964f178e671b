#include "market/reader/sheet.h"

#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/io/memory.h>
#include <arrow/util/compression.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "common/files.h"
#include "market/reader/sheet_formats.h"

namespace apex {
namespace {

absl::StatusOr<std::string> Gunzip(std::string_view bytes) {
  ABSL_ASSIGN_OR_RETURN(const auto codec,
                        FromArrow(arrow::util::Codec::Create(arrow::Compression::GZIP)));
  const auto source =
      std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(bytes));
  ABSL_ASSIGN_OR_RETURN(const auto stream,
                        FromArrow(arrow::io::CompressedInputStream::Make(codec.get(), source)));
  std::string plain;
  while (plain.size() <= kMaxFileBytes) {
    ABSL_ASSIGN_OR_RETURN(const auto piece, FromArrow(stream->Read(int64_t{1} << 22)));
    if (piece->size() == 0) return plain;
    plain += std::string_view(*piece);
  }
  return BadInput("it unpacks to more than the limit of ", kMaxFileBytes >> 20, " MiB");
}

absl::StatusOr<std::shared_ptr<arrow::Buffer>> ToUtf8(const std::string& bytes,
                                                      const std::string& encoding) {
  UErrorCode error = U_ZERO_ERROR;
  const auto size = static_cast<int32_t>(bytes.size());
  int32_t mark = 0;
  const char* marked = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &error);
  const char* name = marked != nullptr ? marked : encoding.c_str();
  const icu::LocalUConverterPointer converter(ucnv_open(name, &error));
  if (error > U_ZERO_ERROR) return BadInput("data.encoding names no known encoding: ", encoding);
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &error);

  const int64_t capacity = std::min<int64_t>(3 * int64_t{size} + 4, INT32_MAX);
  ABSL_ASSIGN_OR_RETURN(std::shared_ptr<arrow::Buffer> text,
                        FromArrow(arrow::AllocateBuffer(capacity)));
  const int32_t length =
      ucnv_toAlgorithmic(UCNV_UTF8, converter.getAlias(), text->mutable_data_as<char>(),
                         static_cast<int32_t>(capacity), bytes.data() + mark, size - mark, &error);
  if (error > U_ZERO_ERROR) {
    return BadInput("it is not ", name, " text; name its encoding, as in ",
                    "--set data.encoding=windows-1252 (or gbk, or shift_jis)");
  }
  return arrow::SliceBuffer(std::move(text), 0, length);
}

}  // namespace

void Cells::Append(std::string_view cell) {
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  do {
    cell = absl::StripAsciiWhitespace(cell);
  } while (absl::ConsumePrefix(&cell, kNoBreakSpace) || absl::ConsumeSuffix(&cell, kNoBreakSpace));
  // Quotes that follow a blank, as in `a, "b"`, are not the CSV parser's to remove.
  if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"') {
    cell = cell.substr(1, cell.size() - 2);
  }
  text_ += cell;
  ends_.push_back(static_cast<uint32_t>(text_.size()));
}

absl::StatusOr<Sheet> ReadSheet(const std::filesystem::path& path, const std::string& encoding) {
  ABSL_ASSIGN_OR_RETURN(std::string bytes, ReadFile(path, kMaxFileBytes));
  const auto read = [&]() -> absl::StatusOr<Sheet> {
    if (bytes.starts_with("PAR1")) return ReadParquet(bytes);
    if (bytes.starts_with("PK\3\4")) {
      return BadInput("it is a zip archive or a workbook; unpack it, or save it as CSV");
    }
    if (bytes.starts_with("\x1f\x8b")) {
      ABSL_ASSIGN_OR_RETURN(bytes, Within("gzip", Gunzip(bytes)));
    }
    ABSL_ASSIGN_OR_RETURN(const auto text, ToUtf8(bytes, encoding));
    std::string().swap(bytes);
    return SplitText(std::string_view(*text));
  };
  return Within(path.string(), read());
}

}  // namespace apex
