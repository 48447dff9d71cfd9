//===- LinkGuard.h - Assembly that makes a link fail ------------*- C++ -*-===//

#ifndef SQTT_LIB_FORMAT_LINKGUARD_H
#define SQTT_LIB_FORMAT_LINKGUARD_H

#include <string_view>

namespace sqtt {

/// Placeholders are comments, so a compiler without the passes would drop them
/// without a word. The dialect's lowering adds this reference to a symbol that
/// nothing defines, whose name is the message, and `sqtt-lower-markers` removes
/// it. It stands in a module's assembly, or is a block of inline assembly.
constexpr std::string_view UnloweredMarkersGuard =
    ".pushsection .sqtt_guard, \"awR\", @progbits\n"
    ".hidden __sqtt_markers_not_lowered__use_sqtt_module_to_binary\n"
    ".quad __sqtt_markers_not_lowered__use_sqtt_module_to_binary\n"
    ".popsection";

} // namespace sqtt

#endif // SQTT_LIB_FORMAT_LINKGUARD_H
