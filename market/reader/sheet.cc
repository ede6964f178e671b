#include "market/reader/sheet.h"

#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/util/compression.h>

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

// Mapping spares a copy of a long file. A pipe has no size, and is read.
absl::StatusOr<std::shared_ptr<arrow::Buffer>> Contents(const std::filesystem::path& path) {
  constexpr size_t kWorthMapping = size_t{1} << 24;
  std::error_code no_size;
  const size_t size = std::filesystem::file_size(path, no_size);
  if (no_size || size < kWorthMapping || size > kMaxFileBytes) {
    ABSL_ASSIGN_OR_RETURN(std::string bytes, ReadFile(path, kMaxFileBytes));
    return arrow::Buffer::FromString(std::move(bytes));
  }
  ABSL_ASSIGN_OR_RETURN(const auto file, FromArrow(arrow::io::MemoryMappedFile::Open(
                                             path, arrow::io::FileMode::READ)));
  return FromArrow(file->Read(static_cast<int64_t>(size)));
}

}  // namespace

std::string_view Trimmed(std::string_view cell) {
  const auto plain = [](char c) { return c > '"' && absl::ascii_isascii(c); };
  if (cell.empty() || (plain(cell.front()) && plain(cell.back()))) return cell;
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  do {
    cell = absl::StripAsciiWhitespace(cell);
  } while (absl::ConsumePrefix(&cell, kNoBreakSpace) || absl::ConsumeSuffix(&cell, kNoBreakSpace));
  // Quotes that follow a blank, as in `a, "b"`, are not the CSV parser's to remove. Nor are those
  // of ="000001", which keeps a spreadsheet from dropping the zeros.
  if (cell.starts_with("=\"")) cell.remove_prefix(1);
  if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"') {
    cell = cell.substr(1, cell.size() - 2);
  }
  return cell;
}

void CellRun::Append(std::string_view cell) {
  text_ += Trimmed(cell);
  ends_.push_back(static_cast<uint32_t>(text_.size()));
}

void CellRun::Clear() {
  text_.clear();
  ends_.resize(1);
}

void Cells::Append(CellRun run) {
  starts_.push_back(size() + run.size());
  signposts_.resize((size() + kSignpostRows - 1) / kSignpostRows, static_cast<int>(runs_.size()));
  runs_.push_back(std::move(run));
}

absl::StatusOr<Sheet> ParseSheet(std::string_view bytes, const std::string& encoding) {
  if (bytes.starts_with("PAR1")) return ReadParquet(bytes);
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
    return BadInput("it is a zip archive or a workbook; unpack it, or save it as CSV");
  }
  std::string unpacked;
  if (bytes.starts_with("\x1f\x8b")) {
    ABSL_ASSIGN_OR_RETURN(unpacked, Within("gzip", Gunzip(bytes)));
    bytes = unpacked;
  }
  ABSL_ASSIGN_OR_RETURN(const auto decoder, Decoder::Open(bytes, encoding));
  return SplitText(*decoder);
}

absl::StatusOr<Sheet> ReadSheet(const std::filesystem::path& path, const std::string& encoding) {
  ABSL_ASSIGN_OR_RETURN(const auto bytes, Contents(path));
  return Within(path.string(), ParseSheet(std::string_view(*bytes), encoding));
}

}  // namespace apex
