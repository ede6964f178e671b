// Parquet, as text cells, so that one set of rules reads every format.
#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/io/memory.h>
#include <arrow/table.h>
#include <parquet/arrow/reader.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>

#include "market/reader/parallel.h"
#include "market/reader/sheet_formats.h"

namespace apex {
namespace {

CellRun ColumnText(const arrow::ChunkedArray& column) {
  CellRun run;
  for (const auto& chunk : column.chunks()) {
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
  ABSL_ASSIGN_OR_RETURN(const auto table, FromArrow(reader->ReadTable()));

  Sheet sheet;
  sheet.head = {table->ColumnNames()};
  for (const auto& column : table->columns()) {
    Cells& cells = sheet.columns.emplace_back();
    const auto as_text = [&](Span rows) {
      return ColumnText(*column->Slice(rows.begin, rows.size()));
    };
    for (CellRun& run : MapSpans(static_cast<int>(table->num_rows()), as_text)) {
      cells.Append(std::move(run));
    }
  }
  return sheet;
}

}  // namespace apex
