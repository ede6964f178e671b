// Excel's .xlsx workbooks, which are zip archives of XML.
#pragma once

#include <vector>

#include "market/reader/formats/zip_archive.h"

namespace apex {

bool IsWorkbook(const ZipArchive& zip);

// Each sheet unpacks to tab-separated text, with a line for each of its rows and dates in ISO form.
absl::StatusOr<std::vector<PackedTable>> WorkbookTables(const ZipArchive& zip);

}  // namespace apex
