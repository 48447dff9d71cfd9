//===- Placeholder.h - A marker that is not lowered yet ---------*- C++ -*-===//
//
// A placeholder is inline assembly that holds only a comment, such as
// `; sqtt.enter load`. Its text is its whole identity, so optimising, cloning
// and linking cannot confuse two markers, and any front end can write one.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_ANALYSIS_PLACEHOLDER_H
#define SQTT_ANALYSIS_PLACEHOLDER_H

#include "sqtt/Format/AddressSite.h"
#include "sqtt/Format/Marker.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace llvm {
class CallBase;
class CallInst;
class IRBuilderBase;
class Value;
} // namespace llvm

namespace sqtt {

/// The content of a placeholder. Its operands are, in this order: the name's
/// operand if the name is not fixed, and then
///  - for Data and Word, the value;
///  - for Address, the record's shared words, its lane values (one pointer, or
///    one i32 for each word), and the lane's flag if IsMasked.
struct Placeholder {
  enum Operation : uint8_t {
    Enter,
    Exit,
    Transition,
    Point,
    /// A point with one word of payload.
    Data,
    /// A point with an address record.
    Address,
    /// A word that the program encoded itself: a numeric marker.
    Word,
  };
  enum Source : uint8_t { User, Function, Builtin };
  enum Naming : uint8_t {
    /// Names holds the name, or nothing for a Word or a user's Exit.
    Fixed,
    /// An i32 operand picks one of Names.
    Choice,
    /// A pointer operand leads to a name that is not known yet.
    Pending,
  };

  Operation Op = Point;
  Source From = User;
  Naming Named = Fixed;
  llvm::SmallVector<std::string, 1> Names;
  /// Where a marked function is defined.
  std::string Location;
  /// Tells apart functions of one name that are local to different units and
  /// have no Location. Otherwise 0.
  uint32_t Unit = 0;
  /// Once ids are assigned, idCount() of them.
  llvm::SmallVector<uint32_t, 1> Ids;
  ClockLayout Clock;

  /// Added to each lane's address or offset.
  int64_t Addend = 0;
  /// Only the lanes whose flag is not zero access memory.
  bool IsMasked = false;
  /// Lanes may differ in the words that a record sends once.
  bool IsScattered = false;
  /// Not 0 for a compact record: the stride of LanePattern::Unit.
  uint32_t Stride = 0;
  static constexpr uint32_t MaxStride = 1 << 23;
  /// The accesses that an Address stands for, if the funcmap is to list them.
  std::vector<SiteAccess> Accesses;

  Placeholder() = default;
  explicit Placeholder(Operation Op) : Op(Op) {}
  Placeholder(Operation Op, Source From, llvm::StringRef Name)
      : Op(Op), From(From), Names({Name.str()}) {}

  bool opensScope() const { return Op == Enter || Op == Transition; }
  bool closesScope() const { return Op == Exit || Op == Transition; }
  /// Whether its word holds an id that the passes assign.
  bool needsId() const { return Op != Exit && Op != Word; }
  /// A marker has an id for each name, or for each pattern of a compact record.
  unsigned idCount() const {
    return Stride ? AddressSite::patternCount(record().Layout) : Names.size();
  }
  /// What the marker's first word does to the stack of scopes. It has no
  /// meaning for a Word.
  MarkerAction action() const;
  /// The layout of an Address, which its name gives.
  AddressRecord record() const;

  /// The text after `; sqtt.`, such as `enter(id=3) load`. It is one line of
  /// ASCII that means nothing to an assembler or to operand substitution.
  std::string str() const;
  static llvm::Expected<Placeholder> parse(llvm::StringRef Text);
  /// A description for people to read, such as `enter function "work" (id 3)`.
  std::string describe() const;
};

/// Whether \p Call claims to be a placeholder. Only its text counts, since some
/// front ends cannot set attributes.
bool isPlaceholder(const llvm::CallBase &Call);

/// Parses the placeholder \p Call and checks its operands.
llvm::Expected<Placeholder> readPlaceholder(const llvm::CallBase &Call);

/// Plants a placeholder at the builder's place and source location.
llvm::CallInst *createPlaceholder(llvm::IRBuilderBase &Builder,
                                  const Placeholder &Marker,
                                  llvm::ArrayRef<llvm::Value *> Operands = {});

} // namespace sqtt

#endif // SQTT_ANALYSIS_PLACEHOLDER_H
