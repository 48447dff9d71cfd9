//===- Funcmap.h - The table that names marker ids --------------*- C++ -*-===//
//
// Reads and writes the text of the `.sqtt_funcmap` section.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_FORMAT_FUNCMAP_H
#define SQTT_FORMAT_FUNCMAP_H

#include "sqtt/Format/Marker.h"
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace sqtt {

constexpr std::string_view FuncmapSection = ".sqtt_funcmap";

enum class MarkerKind : uint8_t { Function, Scope, Point };

/// "function", "scope" or "point".
std::string_view toString(MarkerKind Kind);

/// What one id means.
struct FuncmapMarker {
  MarkerKind Kind = MarkerKind::Point;
  /// Any bytes, but not empty.
  std::string Name;
  /// `file:line`, several joined by " -> " for inlined code, or empty.
  std::string Location;
  /// Raw words that follow each header with this id.
  uint32_t PayloadWords = 0;
  /// What else its payload row says, as `key=value;...`.
  std::string Details = {};

  friend bool operator==(const FuncmapMarker &A, const FuncmapMarker &B) {
    return A.Kind == B.Kind && A.Name == B.Name && A.Location == B.Location &&
           A.PayloadWords == B.PayloadWords && A.Details == B.Details;
  }
};

struct FuncmapKernel {
  std::string Name;
  std::string Location;
};

struct Funcmap {
  std::map<uint32_t, FuncmapMarker> Markers;
  std::vector<FuncmapKernel> Kernels;
  /// Lanes in an address record, or 0 if there is no record.
  uint32_t WaveSize = 0;
  ClockLayout Clock;

  bool empty() const {
    return Markers.empty() && Kernels.empty() && !WaveSize && !Clock.isPacked();
  }
};

/// Something wrong with one row. The rest of the table is still read.
struct FuncmapProblem {
  enum class Kind : uint8_t {
    /// The row was skipped.
    BadRow,
    /// The row contradicts an earlier one and replaced it, so some markers will
    /// be misread. Units that were numbered apart and then linked do this.
    Clash,
  };
  Kind What = Kind::BadRow;
  /// Counted from 1, without empty rows.
  size_t Row = 0;
  std::string Message;
};

struct ParsedFuncmap {
  Funcmap Map;
  std::vector<FuncmapProblem> Problems;
};

/// Reads a section, which may be several tables that a linker concatenated.
ParsedFuncmap parseFuncmap(std::string_view Text);

/// The rows of \p Map, without the NUL that ends a section. Bytes of a name
/// that would end or split its row are written as `%XX`.
std::string writeFuncmap(const Funcmap &Map);

} // namespace sqtt

#endif // SQTT_FORMAT_FUNCMAP_H
