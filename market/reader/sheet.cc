#include "market/reader/sheet.h"

#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/util/compression.h>

#include <algorithm>
#include <memory>

#include "common/storage/files.h"
#include "common/text.h"
#include "market/reader/formats/formats.h"
#include "market/reader/formats/workbook.h"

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
  return UnpacksTooLarge();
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

absl::StatusOr<Sheet> ParseTable(std::string_view bytes, const Settings& settings) {
  if (bytes.starts_with("PAR1")) return ReadParquet(bytes);
  if (bytes.starts_with("ARROW1") || bytes.starts_with("FEA1")) return ReadFeather(bytes);
  if (bytes.starts_with("\xd0\xcf\x11\xe0")) {
    return BadInput("it is an old or encrypted workbook; save it as .xlsx or as CSV");
  }
  std::string table;
  if (LooksLikeJson(bytes)) {
    ABSL_ASSIGN_OR_RETURN(table, JsonAsText(bytes));
    bytes = table;
  }
  ABSL_ASSIGN_OR_RETURN(const auto decoder, Decoder::Open(bytes, settings.data_encoding));
  return SplitText(*decoder, Accepts(settings, Damage::kBadRows));
}

// Notes and empty sheets are passed over, but a second table of prices never is.
absl::StatusOr<Sheet> ParseTheOneTable(const std::vector<PackedTable>& tables,
                                       const Settings& settings) {
  Strings names;
  Strings priced;
  absl::StatusOr<Sheet> sheet = BadInput("it holds no table");
  for (const auto& [name, unpack] : tables) {
    names.push_back(name);
    if (!settings.data_table.empty() && name != settings.data_table) continue;
    ABSL_ASSIGN_OR_RETURN(const std::string bytes, Within(name, unpack()));
    absl::StatusOr<Sheet> own = Within(name, ParseTable(bytes, settings));
    if (own.ok()) priced.push_back(name);
    if (priced.size() > 1) {
      return BadInput("both ", priced[0], " and ", name, " hold prices; choose one with ",
                      SetOption("data.table=" + priced[0]), ", or save each as a file");
    }
    if (!sheet.ok()) sheet = std::move(own);
  }
  if (settings.data_table.empty() || std::ranges::count(names, settings.data_table) > 0) {
    return sheet;
  }
  return BadInput("data.table is ", settings.data_table, ", but the tables are ", Listed(names));
}

}  // namespace

absl::StatusOr<Sheet> ParseSheet(std::string_view bytes, const Settings& settings) {
  std::string unpacked;
  if (bytes.starts_with("\x1f\x8b")) {
    ABSL_ASSIGN_OR_RETURN(unpacked, Within("gzip", Gunzip(bytes)));
    bytes = unpacked;
  }
  if (!bytes.starts_with("PK\3\4")) {
    if (settings.data_table.empty()) return ParseTable(bytes, settings);
    return BadInput("data.table is set, but this is no workbook or zip archive");
  }
  ABSL_ASSIGN_OR_RETURN(const ZipArchive zip, ZipArchive::Open(bytes));
  ABSL_ASSIGN_OR_RETURN(const std::vector<PackedTable> tables,
                        IsWorkbook(zip) ? WorkbookTables(zip) : ArchiveTables(zip));
  return ParseTheOneTable(tables, settings);
}

absl::StatusOr<Sheet> ReadSheet(const std::filesystem::path& path, const Settings& settings) {
  ABSL_ASSIGN_OR_RETURN(const auto bytes, Contents(path));
  return Within(path.string(), ParseSheet(std::string_view(*bytes), settings));
}

}  // namespace apex
