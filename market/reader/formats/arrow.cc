// Parquet and Feather, whose numbers and instants are taken as they are.
#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/feather.h>
#include <arrow/table.h>
#include <parquet/arrow/reader.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>

#include <array>
#include <charconv>
#include <cmath>

#include "absl/time/time.h"
#include "market/parallel.h"
#include "market/reader/formats/formats.h"
#include "market/reader/time_text.h"
#include "market/reader/zeros.h"

namespace apex {
namespace {

// Sets each row's number by convert(its value, the row), once the column is cast to `type`.
template <typename Array>
absl::Status Convert(const arrow::ChunkedArray& column,
                     const std::shared_ptr<arrow::DataType>& type, std::vector<double>& numbers,
                     auto convert) {
  numbers = Zeros<double>(column.length());
  size_t row = 0;
  for (const auto& chunk : column.chunks()) {
    ABSL_ASSIGN_OR_RETURN(
        const auto cast,
        FromArrow(arrow::compute::Cast(*chunk, type, arrow::compute::CastOptions::Unsafe())));
    for (const auto value : static_cast<const Array&>(*cast)) {
      numbers[row] = value ? convert(*value, row) : NAN;
      ++row;
    }
  }
  return absl::OkStatus();
}

// The float nearest to 100.06 stands for 100.06, as it would in text.
double AsWritten(float value, size_t) {
  std::array<char, 32> digits{};
  double wide = value;
  std::from_chars(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr, wide);
  return wide;
}

absl::StatusOr<absl::TimeZone> ZoneNamed(const std::string& name) {
  if (name.starts_with('+') || name.starts_with('-')) {
    if (const auto clock = ParseClock("0:00" + name)) return absl::FixedTimeZone(clock->utc_offset);
  }
  absl::TimeZone zone;
  if (name.empty() || absl::LoadTimeZone(name, &zone)) return zone;
  return BadInput("its times are in the zone ", name, ", which this machine does not know; ",
                  "install tzdata, or set TZDIR to a folder of zones");
}

absl::Status ReadInstants(const arrow::ChunkedArray& column, TypedValues& values) {
  const auto type = column.type()->id() == arrow::Type::TIMESTAMP
                        ? column.type()
                        : arrow::timestamp(arrow::TimeUnit::SECOND);
  const auto& stamps = static_cast<const arrow::TimestampType&>(*type);
  ABSL_ASSIGN_OR_RETURN(const absl::TimeZone zone, ZoneNamed(stamps.timezone()));
  constexpr std::array<int64_t, 4> kPerSecond = {1, 1'000, 1'000'000, 1'000'000'000};
  const int64_t per_second = kPerSecond.at(stamps.unit());
  values.utc_offsets = Zeros<int>(column.length());
  return Convert<arrow::TimestampArray>(
      column, type, values.numbers, [&](int64_t ticks, size_t row) {
        const Time utc = ticks / per_second - (ticks % per_second < 0 ? 1 : 0);
        if (std::abs(static_cast<double>(utc)) > 8000 * kYear) return double{NAN};
        if (!stamps.timezone().empty()) {
          values.utc_offsets[row] = zone.At(absl::FromUnixSeconds(utc)).offset;
        }
        return static_cast<double>(utc + values.utc_offsets[row]);
      });
}

Cells ReadText(const arrow::ChunkedArray& column) {
  Cells cells;
  for (const auto& chunk : column.chunks()) {
    // A column with no text form, such as a list, is no price: it stays empty.
    const auto cast = arrow::compute::Cast(*chunk, arrow::utf8());
    const auto* text = cast.ok() ? static_cast<const arrow::StringArray*>(cast->get()) : nullptr;
    CellRun run;
    for (int64_t row = 0; row < chunk->length(); ++row) {
      run.Append(text != nullptr && text->IsValid(row) ? text->GetView(row) : "");
    }
    cells.Append(std::move(run));
  }
  return cells;
}

absl::StatusOr<Cells> ReadColumn(const arrow::ChunkedArray& column) {
  const arrow::Type::type id = column.type()->id();
  TypedValues values;
  if (id == arrow::Type::FLOAT) {
    ABSL_RETURN_IF_ERROR(
        Convert<arrow::FloatArray>(column, column.type(), values.numbers, AsWritten));
  } else if (arrow::is_numeric(id)) {
    ABSL_RETURN_IF_ERROR(Convert<arrow::DoubleArray>(column, arrow::float64(), values.numbers,
                                                     [](double value, size_t) { return value; }));
  } else if (id == arrow::Type::TIMESTAMP || id == arrow::Type::DATE32 ||
             id == arrow::Type::DATE64) {
    ABSL_RETURN_IF_ERROR(ReadInstants(column, values));
  } else {
    return ReadText(column);
  }
  return Cells(std::move(values));
}

absl::Status CheckSize(int64_t rows, int64_t columns) {
  if (rows > 0 && columns > 0 && rows <= kMaxCells / columns) return absl::OkStatus();
  return BadInput("a table must have from 1 to ", kMaxCells, " cells");
}

absl::StatusOr<Sheet> SheetOf(const arrow::Table& table) {
  ABSL_RETURN_IF_ERROR(CheckSize(table.num_rows(), table.num_columns()));
  ABSL_RETURN_IF_ERROR(FromArrow(table.ValidateFull()));
  std::vector<absl::StatusOr<Cells>> columns(table.num_columns());
  ForEachTask(table.num_columns(), table.num_rows() > kRowsPerTask,
              [&](int i) { columns[i] = ReadColumn(*table.column(i)); });
  Sheet sheet;
  sheet.head = {table.ColumnNames()};
  for (absl::StatusOr<Cells>& column : columns) {
    ABSL_ASSIGN_OR_RETURN(sheet.columns.emplace_back(), std::move(column));
  }
  return sheet;
}

auto SourceOf(std::string_view bytes) {
  return std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(bytes));
}

}  // namespace

absl::StatusOr<Sheet> ReadParquet(std::string_view bytes) {
  // Arrow's own allocator would keep this memory for the rest of the run.
  ABSL_ASSIGN_OR_RETURN(const auto reader, FromArrow(parquet::arrow::OpenFile(
                                               SourceOf(bytes), arrow::system_memory_pool())));
  const auto metadata = reader->parquet_reader()->metadata();
  ABSL_RETURN_IF_ERROR(CheckSize(metadata->num_rows(), metadata->num_columns()));
  reader->set_use_threads(true);
  ABSL_ASSIGN_OR_RETURN(const auto table, FromArrow(reader->ReadTable()));
  return SheetOf(*table);
}

absl::StatusOr<Sheet> ReadFeather(std::string_view bytes) {
  ABSL_ASSIGN_OR_RETURN(const auto reader,
                        FromArrow(arrow::ipc::feather::Reader::Open(SourceOf(bytes))));
  std::shared_ptr<arrow::Table> table;
  ABSL_RETURN_IF_ERROR(FromArrow(reader->Read(&table)));
  return SheetOf(*table);
}

}  // namespace apex
