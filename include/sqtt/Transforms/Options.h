//===- Options.h - What to instrument, and how ------------------*- C++ -*-===//
//
// One struct configures every pass. The program or plugin fills it from flags,
// pass parameters and environment variables, and the passes read nothing else.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_TRANSFORMS_OPTIONS_H
#define SQTT_TRANSFORMS_OPTIONS_H

#include "sqtt/Analysis/FunctionCost.h"
#include "sqtt/Analysis/MemoryChunks.h"
#include "sqtt/Format/Marker.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace sqtt {

/// The value of an option, and whether it was given or is only the default. Any
/// assignment counts as giving it.
template <typename T> class Setting {
public:
  Setting() = default;
  explicit Setting(T Default) : Value(std::move(Default)) {}
  Setting &operator=(T NewValue) {
    Value = std::move(NewValue);
    Given = true;
    return *this;
  }

  const T &operator*() const { return Value; }
  const T *operator->() const { return &Value; }
  bool isGiven() const { return Given; }

private:
  T Value{};
  bool Given = false;
};

enum class MarkerMode : uint8_t {
  /// A scope sends a word as it opens and as it closes.
  Real,
  /// A scope is only debug information, and changes no instruction.
  Static,
};

/// Functions larger than Size get a scope. A Size of 0 marks none.
struct FunctionThreshold {
  uint32_t Size = 0;
  CostModel Model = CostModel::Instructions;
};

struct TracedSpaces {
  /// Global, flat, constant and buffer memory.
  bool Memory = false;
  /// LDS and permutes.
  bool Lds = false;

  bool any() const { return Memory || Lds; }
};

enum class AddressFormat : uint8_t {
  /// Every lane's address, as AMD's tools read it.
  Amd,
  /// A base and a pattern, once for accesses that differ by constants.
  Compact,
};

/// What keeps memory operations from moving across a marker.
enum class Boundary : uint8_t { None, Assembly, Fence };

/// What a profile of counters makes of a branch that splits waves.
enum class DivergentWeights : uint8_t {
  /// Weights that count a split wave for each side that it runs.
  Waves,
  /// No weights, if over a tenth of the waves split.
  Drop,
  /// LLVM's own weights, which count lanes.
  Lanes,
};

/// An option that is not given is taken from the module, where an earlier pass
/// left it, and otherwise keeps its default.
struct Options {
  Setting<MarkerMode> Mode{MarkerMode::Real};

  Setting<FunctionThreshold> Functions;
  Setting<bool> Barriers;
  Setting<std::optional<ChunkLimits>> MemoryChunks;
  Setting<TracedSpaces> Addresses;
  Setting<AddressFormat> Records{AddressFormat::Amd};

  Setting<Boundary> Ordering{Boundary::Fence};
  Setting<bool> SchedulingBarriers{true};

  /// A wave sends markers only if each mask has the bit of its hardware id.
  Setting<uint32_t> WaveMask{~0U};
  Setting<uint32_t> SimdMask{0xF};
  Setting<uint32_t> ComputeUnitMask{~0U};
  Setting<uint32_t> WorkgroupMask{~0U};
  /// Test ComputeUnitMask and WorkgroupMask once, as a kernel starts, and have
  /// the waves that fail run a copy of the code without markers.
  Setting<bool> CleanCopy;

  Setting<uint32_t> ClockBits{0};
  Setting<uint32_t> ClockShift{4};

  /// In LLVM's default pipelines, leave the late passes to the link.
  Setting<bool> Defer;

  /// For addProfilePasses: plant counters, or use the profile in that file.
  Setting<bool> ProfileGenerate;
  Setting<std::string> ProfileFile;
  /// One work-group in two to the power of this counts.
  Setting<uint32_t> SampleBits{0};
  Setting<DivergentWeights> Divergent{DivergentWeights::Waves};

  /// The processor and features of functions that name none.
  Setting<std::string> Processor;
  std::string Features;

  /// Whether LLVM's optimiser is still to run. The early pipeline sets it.
  Setting<bool> Early;

  /// What was wrong with the settings that this struct was read from. A plugin
  /// has nowhere to say so until a pass runs, so the first pass reports it.
  std::string Problem;

  ClockLayout clock() const { return {*ClockBits, *ClockShift}; }

  /// Sets the option called \p Name from the text of a flag or variable.
  llvm::Error set(llvm::StringRef Name, llvm::StringRef Text);
  /// Takes from \p Other each option that is given there and not here.
  void fillFrom(const Options &Other);
  /// Checks the options against each other.
  llvm::Error validate() const;

  /// Reads `name=value;name=value`, as between a pass's angle brackets.
  static llvm::Expected<Options> fromParameters(llvm::StringRef Parameters);
  /// The given options, in the form that fromParameters reads.
  std::string toParameters() const;
};

} // namespace sqtt

#endif // SQTT_TRANSFORMS_OPTIONS_H
