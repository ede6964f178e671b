// Parquet, as text cells, so that one set of rules reads every format.
#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/io/memory.h>
#include <arrow/table.h>
#include <parquet/arrow/reader.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>

#include <array>
#include <charconv>

#include "absl/time/time.h"
#include "market/parallel.h"
#include "market/reader/sheet_formats.h"
#include "market/reader/time_text.h"

namespace apex {
namespace {

// Several times as fast as Arrow's cast, and most of a price file is such numbers.
template <typename Array>
bool AppendReals(const arrow::Array& chunk, CellRun& run) {
  if (chunk.type_id() != Array::TypeClass::type_id) return false;
  std::array<char, 400> digits{};  // Enough for any double in full.
  for (const auto value : static_cast<const Array&>(chunk)) {
    char* end = digits.data();
    if (value) end = std::to_chars(end, end + digits.size(), *value, std::chars_format::fixed).ptr;
    run.Append({digits.data(), end});
  }
  return true;
}

// The zone on whose clock a column's instants are to be read, if it names one.
absl::StatusOr<std::optional<absl::TimeZone>> ZoneOf(const arrow::DataType& type) {
  if (type.id() != arrow::Type::TIMESTAMP) return std::nullopt;
  const std::string& name = static_cast<const arrow::TimestampType&>(type).timezone();
  if (name.empty()) return std::nullopt;
  if (name.starts_with('+') || name.starts_with('-')) {
    if (const auto clock = ParseClock("0:00" + name)) return absl::FixedTimeZone(clock->utc_offset);
  }
  absl::TimeZone zone;
  if (absl::LoadTimeZone(name, &zone)) return zone;
  return BadInput("its times are in the zone ", name, ", which this machine does not know; ",
                  "install tzdata, or set TZDIR to a folder of zones");
}

// Several times as fast as Arrow's cast.
CellRun ZonedText(const arrow::ChunkedArray& column, absl::TimeZone zone) {
  constexpr std::array<int64_t, 4> kPerSecond = {1, 1'000, 1'000'000, 1'000'000'000};
  const int64_t per_second =
      kPerSecond.at(static_cast<const arrow::TimestampType&>(*column.type()).unit());
  CellRun run;
  // The date and the offset are written anew only when they change.
  std::optional<std::pair<absl::CivilDay, int>> written;
  std::string date;
  std::string offset;
  std::string cell;
  for (const auto& chunk : column.chunks()) {
    for (const auto ticks : static_cast<const arrow::TimestampArray&>(*chunk)) {
      cell.clear();
      if (ticks) {
        const absl::Time time =
            absl::FromUnixSeconds(*ticks / per_second - (*ticks % per_second < 0 ? 1 : 0));
        const absl::TimeZone::CivilInfo local = zone.At(time);
        if (const std::pair now(absl::CivilDay(local.cs), local.offset); written != now) {
          written = now;
          date = absl::FormatTime("%Y-%m-%d ", time, zone);
          offset = absl::FormatTime("%z", time, zone);
        }
        const int clock = local.cs.hour() * 10000 + local.cs.minute() * 100 + local.cs.second();
        absl::StrAppend(&cell, date, absl::Dec(clock, absl::kZeroPad6), offset);
      }
      run.Append(cell);
    }
  }
  return run;
}

CellRun ColumnText(const arrow::ChunkedArray& column) {
  CellRun run;
  for (const auto& chunk : column.chunks()) {
    if (AppendReals<arrow::DoubleArray>(*chunk, run) || AppendReals<arrow::FloatArray>(*chunk, run))
      continue;
    // A column with no text form, such as a list, is no price: it stays empty.
    const auto cast = arrow::compute::Cast(*chunk, arrow::utf8());
    const auto* text = cast.ok() ? static_cast<const arrow::StringArray*>(cast->get()) : nullptr;
    for (int64_t row = 0; row < chunk->length(); ++row) {
      run.Append(text != nullptr && text->IsValid(row) ? text->GetView(row) : "");
    }
  }
  return run;
}

}  // namespace

absl::StatusOr<Sheet> ReadParquet(std::string_view bytes) {
  const auto source =
      std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(bytes));
  ABSL_ASSIGN_OR_RETURN(const auto reader,
                        FromArrow(parquet::arrow::OpenFile(source, arrow::default_memory_pool())));
  const auto metadata = reader->parquet_reader()->metadata();
  if (metadata->num_columns() == 0 || metadata->num_rows() > kMaxCells / metadata->num_columns()) {
    return BadInput("a Parquet file must have from 1 to ", kMaxCells, " cells");
  }
  reader->set_use_threads(true);
  ABSL_ASSIGN_OR_RETURN(const auto table, FromArrow(reader->ReadTable()));

  Sheet sheet;
  sheet.head = {table->ColumnNames()};
  for (const auto& column : table->columns()) {
    Cells& cells = sheet.columns.emplace_back();
    ABSL_ASSIGN_OR_RETURN(const std::optional<absl::TimeZone> zone, ZoneOf(*column->type()));
    const auto as_text = [&](Span rows) {
      const auto part = column->Slice(rows.begin, rows.size());
      return zone ? ZonedText(*part, *zone) : ColumnText(*part);
    };
    for (CellRun& run : MapSpans(static_cast<int>(table->num_rows()), as_text)) {
      cells.Append(std::move(run));
    }
  }
  return sheet;
}

}  // namespace apex
