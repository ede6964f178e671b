#include "common/storage/sealed.h"

#include <array>

#include "absl/crc/crc32c.h"
#include "common/storage/packed.h"

namespace apex {
namespace {

constexpr size_t kMagicSize = 8;
constexpr size_t kHeaderSize = kMagicSize + 2 * sizeof(uint32_t);

uint32_t Checksum(uint32_t version, std::string_view body) {
  return static_cast<uint32_t>(
      absl::ExtendCrc32c(absl::ComputeCrc32c(Pack(std::array{version})), body));
}

// The version is number 0 and the checksum number 1. Both are 0 in a file too short to have them.
uint32_t NumberIn(std::string_view file, int number) {
  uint32_t value = 0;
  if (file.size() >= kHeaderSize) {
    std::memcpy(&value, &file[kMagicSize + number * sizeof(value)], sizeof(value));
  }
  return value;
}

bool IsWhole(std::string_view file) {
  return NumberIn(file, 0) > 0 &&
         NumberIn(file, 1) == Checksum(NumberIn(file, 0), file.substr(kHeaderSize));
}

}  // namespace

std::string HeaderFor(const FileKind& kind, std::string_view body) {
  return absl::StrCat(kind.magic, Pack(std::array{kind.version, Checksum(kind.version, body)}));
}

absl::Status Damaged(const FileKind& kind) {
  return BadInput("the ", kind.name, " is cut short or damaged");
}

bool IsNewer(const FileKind& kind, std::string_view file) {
  return file.starts_with(kind.magic) && NumberIn(file, 0) > kind.version && IsWhole(file);
}

absl::StatusOr<std::string_view> Unseal(const FileKind& kind, std::string_view file) {
  if (!file.starts_with(kind.magic)) return BadInput("this is not an Apex Trader ", kind.name);
  if (NumberIn(file, 0) > kind.version) {
    return BadInput("the ", kind.name, " has format ", NumberIn(file, 0),
                    ", newer than this program's ", kind.version,
                    IsWhole(file) ? "; upgrade Apex Trader" : ", or it is damaged");
  }
  if (!IsWhole(file)) return Damaged(kind);
  return file.substr(kHeaderSize);
}

}  // namespace apex
