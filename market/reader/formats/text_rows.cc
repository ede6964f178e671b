#include "market/reader/formats/text_rows.h"

#include <arrow/csv/options.h>
#include <arrow/csv/parser.h>

#include <algorithm>
#include <atomic>
#include <deque>

#include "absl/synchronization/mutex.h"
#include "market/parallel.h"
#include "market/reader/formats/formats.h"

namespace apex {
namespace {

constexpr size_t kPieceBytes = 4 * kMaxLineBytes;

arrow::csv::ParseOptions OptionsFor(char delimiter) {
  arrow::csv::ParseOptions options;
  options.delimiter = delimiter;
  options.ignore_empty_lines = false;  // So that rows keep their line numbers.
  return options;
}

std::string_view AsText(const uint8_t* data, uint32_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

absl::Status OpenQuote(int64_t line) {
  return BadInput("line ", line, " opens a quote that it does not close", kOrDropIt);
}

// The rows of one piece of the text, counted from its start.
struct Piece {
  std::vector<CellRun> columns;
  std::map<int, int> ragged;
  absl::Status status;

  // A fault whose line is known only once the pieces before it are counted.
  absl::Status (*fault)(int64_t line) = nullptr;
  int fault_row = 0;

  int rows() const { return columns.empty() ? 0 : columns.front().size(); }
};

// Appends a parsed block's rows, putting back in their places the rows that Arrow set aside.
absl::Status AppendBlock(const arrow::csv::BlockParser& parser, const std::map<int, Row>& odd,
                         Piece& piece) {
  for (int index = 0; index < parser.num_cols(); ++index) {
    CellRun& column = piece.columns[index];
    auto next = odd.begin();
    const auto append_odd = [&] {
      for (; next != odd.end() && next->first == column.size(); ++next) {
        column.Append(index < std::ssize(next->second) ? next->second[index] : "");
      }
    };
    ABSL_RETURN_IF_ERROR(FromArrow(parser.VisitColumn(index, [&](auto* data, uint32_t size, bool) {
      append_odd();
      column.Append(AsText(data, size));
      return arrow::Status::OK();
    })));
    append_odd();
  }
  const auto width = std::ssize(piece.columns);
  for (const auto& [row, cells] : odd) {
    if (std::ssize(cells) < width ||
        !std::all_of(cells.begin() + width, cells.end(), [](auto& cell) { return cell.empty(); })) {
      piece.ragged[row] = static_cast<int>(cells.size());
    }
  }
  return absl::OkStatus();
}

// Where to end a piece: after its last line break that is outside quotes. A stray quote leaves
// none such, and then any line break serves.
size_t EndOfLines(std::string_view text) {
  if (text.ends_with('\r')) text.remove_suffix(1);  // Its \n would be an empty line.
  const size_t last = text.find_last_of("\r\n");
  if (last == std::string_view::npos) return text.size();
  auto quotes = text.find('"') > last ? 0 : std::ranges::count(text.substr(0, last), '"');
  for (size_t end = last; end > 0 && last - end < kMaxLineBytes; --end) {
    quotes -= text[end] == '"' ? 1 : 0;
    if (quotes % 2 == 0 && (text[end] == '\n' || text[end] == '\r')) return end + 1;
  }
  return last + 1;
}

void BlankUnclosedQuotes(std::string& text) {
  for (auto start = text.begin(); start != text.end();) {
    const auto end = std::find_if(start, text.end(), [](char c) { return c == '\n' || c == '\r'; });
    if (std::count(start, end, '"') % 2 == 1) std::fill(start, end, ' ');
    start = end == text.end() ? end : end + 1;
  }
}

class Splitter {
 public:
  Splitter(std::string start, Decoder& decoder, bool lenient, const Sheet& sheet)
      : lenient_(lenient),
        delimiter_(sheet.delimiter),
        width_(static_cast<int>(sheet.columns.size())),
        decoder_(decoder),
        rest_(std::move(start)) {}

  // Any number of threads may work at once.
  void Work() {
    std::string text;
    std::vector<CellRun> scratch(width_);
    while (Piece* piece = Take(text)) {
      if (lenient_) BlankUnclosedQuotes(text);
      // Cells grow in this thread's scratch, and are kept in memory of just their size.
      piece->columns = std::move(scratch);
      if (piece->status.ok()) piece->status = Split(text, *piece);
      if (!piece->status.ok() || piece->fault != nullptr) stopped_ = true;
      scratch = std::exchange(piece->columns, std::vector(piece->columns));
      for (CellRun& column : scratch) column.Clear();
    }
  }

  std::deque<Piece> Finish() {
    const absl::MutexLock lock(mutex_);
    return std::move(pieces_);
  }

 private:
  // The next piece, with its whole lines in `text`; null at the end.
  Piece* Take(std::string& text) {
    const absl::MutexLock lock(mutex_);
    if (stopped_ || (rest_.empty() && decoder_.done())) return nullptr;
    Piece& piece = pieces_.emplace_back();
    text = rest_;
    piece.status = decoder_.Append(kPieceBytes, text);
    if (decoder_.done() && !text.ends_with('\n')) text += '\n';
    const size_t end = decoder_.done() ? text.size() : EndOfLines(text);
    rest_ = text.substr(end);
    text.resize(end);
    return &piece;
  }

  absl::Status Split(std::string_view text, Piece& piece) {
    constexpr int kBlockCells = 1 << 17;
    while (!text.empty() && piece.fault == nullptr) {
      std::map<int, Row> odd;
      arrow::csv::ParseOptions options = OptionsFor(delimiter_);
      options.invalid_row_handler = [&](const arrow::csv::InvalidRow& invalid) {
        const int row = static_cast<int>(invalid.number) - 1;
        odd[row] = SplitLine(invalid.text, delimiter_);
        // A stray quote swallows the lines up to the next, and their bars must not vanish.
        const auto swallows = [](const std::string& cell) { return cell.find('\n') < cell.size(); };
        if (piece.fault == nullptr && std::ranges::any_of(odd[row], swallows)) {
          piece.fault = OpenQuote;
          piece.fault_row = row;
        }
        return arrow::csv::InvalidRowResult::Skip;
      };
      const int before = piece.rows();
      arrow::csv::BlockParser parser(options, width_, before + 1, kBlockCells / width_);
      std::string_view block = text.substr(0, kMaxLineBytes + 2);
      const bool last = block.size() == text.size();
      if (!last && block.ends_with('\r')) block.remove_suffix(1);
      uint32_t parsed = 0;
      ABSL_RETURN_IF_ERROR(FromArrow(parser.Parse(block, &parsed)));
      if (parsed == 0) {
        piece.fault = last ? OpenQuote : LineTooLong;
        piece.fault_row = before;
      }
      cells_ += (parser.num_rows() + std::ssize(odd)) * width_;
      if (cells_ > kMaxCells) {
        return BadInput("it has more than the limit of ", kMaxCells, " cells");
      }
      ABSL_RETURN_IF_ERROR(AppendBlock(parser, odd, piece));
      text.remove_prefix(parsed);
    }
    return absl::OkStatus();
  }

  const bool lenient_;
  const char delimiter_;
  const int width_;
  std::atomic<bool> stopped_ = false;
  std::atomic<int64_t> cells_ = 0;

  absl::Mutex mutex_;
  Decoder& decoder_ ABSL_GUARDED_BY(mutex_);
  std::string rest_ ABSL_GUARDED_BY(mutex_);
  std::deque<Piece> pieces_ ABSL_GUARDED_BY(mutex_);  // Each belongs to the thread that took it.
};

}  // namespace

Row SplitLine(std::string_view line, char delimiter) {
  arrow::csv::BlockParser parser(OptionsFor(delimiter), -1, -1, 1);
  uint32_t parsed = 0;
  Row row;
  if (!line.empty() && parser.ParseFinal(line, &parsed).ok() && parser.num_rows() == 1) {
    std::ignore = parser.VisitLastRow([&](const uint8_t* data, uint32_t size, bool) {
      row.emplace_back(Trimmed(AsText(data, size)));
      return arrow::Status::OK();
    });
  }
  return row;
}

absl::Status LineTooLong(int64_t line) {
  return BadInput("line ", line, " is longer than the limit of ", kMaxLineBytes >> 10,
                  " KiB, or opens a quote that never closes");
}

absl::Status ReadRows(std::string start, Decoder& decoder, bool lenient, Sheet& sheet) {
  const bool long_file = !decoder.done();
  Splitter splitter(std::move(start), decoder, lenient, sheet);
  ForEachTask(kMostThreads, long_file, [&](int) { splitter.Work(); });
  for (Piece& piece : splitter.Finish()) {
    const int before = sheet.rows();
    if (piece.fault != nullptr) return piece.fault(sheet.first_line + before + piece.fault_row);
    ABSL_RETURN_IF_ERROR(piece.status);
    for (const auto& [row, cells] : piece.ragged) sheet.ragged[before + row] = cells;
    for (size_t i = 0; i < sheet.columns.size(); ++i) {
      sheet.columns[i].Append(std::move(piece.columns[i]));
    }
  }
  return absl::OkStatus();
}

}  // namespace apex
