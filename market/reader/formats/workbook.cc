#include "market/reader/formats/workbook.h"

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "common/time.h"
#include "market/reader/formats/formats.h"

namespace apex {
namespace {

constexpr const char* kIndex = "xl/workbook.xml";

// A part that the archive lacks is empty.
absl::StatusOr<pugi::xml_document> ReadPart(const ZipArchive& zip, const std::string& name) {
  pugi::xml_document part;
  if (std::ranges::count(zip.names(), name) == 0) return part;
  ABSL_ASSIGN_OR_RETURN(const std::string xml, zip.Read(name));
  const pugi::xml_parse_result parsed = part.load_buffer(xml.data(), xml.size());
  if (!parsed) return BadInput("the workbook's ", name, " is damaged: ", parsed.description());
  return part;
}

// A string may be one piece, or several runs in different fonts.
std::string TextOf(pugi::xml_node string) {
  std::string text = string.child_value("t");
  for (const pugi::xml_node run : string.children("r")) text += run.child_value("t");
  return text;
}

// Whether a number format shows a date or a time. Text in quotes or brackets says nothing.
bool ShowsTime(std::string_view code) {
  char closing = 0;
  return std::ranges::any_of(code, [&](char c) {
    const bool plain = closing == 0;
    if (c == closing) closing = 0;
    if (plain && (c == '"' || c == '[')) closing = c == '"' ? c : ']';
    return plain && absl::StrContains("ydh", absl::ascii_tolower(c));
  });
}

// What the sheets of one workbook share.
struct Workbook {
  std::vector<std::string> strings;
  std::vector<bool> time_styles;
  double epoch_day = 0;  // The number of 1970-01-01.

  std::string Text(pugi::xml_node cell) const {
    const std::string_view type = cell.attribute("t").as_string("n");
    const pugi::xml_text value = cell.child("v").text();
    if (type == "inlineStr") return TextOf(cell.child("is"));
    if (type == "s") return value.as_uint() < strings.size() ? strings[value.as_uint()] : "";
    const size_t style = cell.attribute("s").as_uint();
    const double days = value.as_double(-1);
    constexpr double kYear9999 = 2'958'000;
    const bool is_time = type == "n" && style < time_styles.size() && time_styles[style] &&
                         days >= 0 && days < kYear9999;
    if (!is_time) return value.get();
    const std::string stamp = FormatDateTime(std::llround((days - epoch_day) * kDay));
    return days < 1 ? stamp.substr(stamp.find('T') + 1) : stamp;
  }
};

absl::StatusOr<Workbook> ReadShared(const ZipArchive& zip, pugi::xml_node index) {
  Workbook book;
  book.epoch_day = index.child("workbookPr").attribute("date1904").as_bool() ? 24107 : 25569;
  ABSL_ASSIGN_OR_RETURN(const pugi::xml_document strings, ReadPart(zip, "xl/sharedStrings.xml"));
  for (const pugi::xml_node string : strings.document_element().children("si")) {
    book.strings.push_back(TextOf(string));
  }
  ABSL_ASSIGN_OR_RETURN(const pugi::xml_document styles, ReadPart(zip, "xl/styles.xml"));
  std::set<int> time_formats = {14, 15, 16, 17, 18, 19, 20, 21, 22};  // These are built in.
  for (const pugi::xml_node format : styles.document_element().child("numFmts")) {
    if (ShowsTime(format.attribute("formatCode").value())) {
      time_formats.insert(format.attribute("numFmtId").as_int());
    }
  }
  for (const pugi::xml_node style : styles.document_element().child("cellXfs")) {
    book.time_styles.push_back(time_formats.contains(style.attribute("numFmtId").as_int()));
  }
  return book;
}

// 0 for "A7" and 27 for "AB7". A cell that gives no place is in the `next` column.
size_t ColumnOf(pugi::xml_node cell, size_t next) {
  size_t number = 0;
  for (const char c : std::string_view(cell.attribute("r").value()).substr(0, 3)) {
    if (absl::ascii_isupper(c)) number = number * 26 + (c - 'A' + 1);
  }
  return std::max(number, next + 1) - 1;
}

absl::StatusOr<std::string> SheetAsText(pugi::xml_node rows, const Workbook& book) {
  // A workbook leaves out empty cells and rows, so the widest row gives the width of all.
  size_t width = 1;
  for (const pugi::xml_node row : rows.children("row")) {
    size_t next = 0;
    for (const pugi::xml_node cell : row.children("c")) {
      next = ColumnOf(cell, next) + 1;
      if (!cell.first_child().empty()) width = std::max(width, next);
    }
  }
  constexpr unsigned kMostRows = 1U << 20;
  std::string text = "\xef\xbb\xbf";
  unsigned line = 1;
  for (const pugi::xml_node row : rows.children("row")) {
    for (; line < std::min(row.attribute("r").as_uint(), kMostRows); ++line) text += '\n';
    size_t column = 0;
    size_t next = 0;
    for (const pugi::xml_node cell : row.children("c")) {
      next = ColumnOf(cell, next) + 1;
      if (next > width) break;
      text.append(next - 1 - std::exchange(column, next - 1), '\t');
      AppendCell(book.Text(cell), text);
      if (text.size() > kMaxFileBytes) return UnpacksTooLarge();
    }
    text.append(width - 1 - column, '\t') += '\n';
    ++line;
    if (text.size() > kMaxFileBytes) return UnpacksTooLarge();
  }
  return text;
}

}  // namespace

bool IsWorkbook(const ZipArchive& zip) { return std::ranges::count(zip.names(), kIndex) > 0; }

absl::StatusOr<std::vector<PackedTable>> WorkbookTables(const ZipArchive& zip) {
  ABSL_ASSIGN_OR_RETURN(const pugi::xml_document index, ReadPart(zip, kIndex));
  ABSL_ASSIGN_OR_RETURN(const pugi::xml_document links,
                        ReadPart(zip, "xl/_rels/workbook.xml.rels"));
  ABSL_ASSIGN_OR_RETURN(Workbook shared, ReadShared(zip, index.document_element()));
  const auto book = std::make_shared<const Workbook>(std::move(shared));
  std::vector<PackedTable> tables;
  for (const pugi::xml_node sheet : index.document_element().child("sheets")) {
    const std::string target = links.document_element()
                                   .find_child_by_attribute("Id", sheet.attribute("r:id").value())
                                   .attribute("Target")
                                   .value();
    const auto unpack = [&zip, book, target]() -> absl::StatusOr<std::string> {
      ABSL_ASSIGN_OR_RETURN(
          const pugi::xml_document part,
          ReadPart(zip, target.starts_with('/') ? target.substr(1) : "xl/" + target));
      return SheetAsText(part.document_element().child("sheetData"), *book);
    };
    tables.push_back({sheet.attribute("name").value(), unpack});
  }
  return tables;
}

}  // namespace apex
