// Splits delimited text into cells with Arrow's parser, several pieces of it at a time.
#pragma once

#include <string>
#include <string_view>

#include "market/reader/formats/decoder.h"
#include "market/reader/sheet.h"

namespace apex {

Row SplitLine(std::string_view line, char delimiter);

absl::Status LineTooLong(int64_t line);

// Fills the sheet's columns from `start`, and then from what the decoder has left. With `lenient`,
// a line with an unclosed quote counts as empty.
absl::Status ReadRows(std::string start, Decoder& decoder, bool lenient, Sheet& sheet);

}  // namespace apex
