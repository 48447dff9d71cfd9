//===- ScopeRanges.h - Static scopes that are given as lines ----*- C++ -*-===//
//
// A front end that optimises before the passes run, as Triton does, cannot
// write even a placeholder without changing the code. It lists the lines of
// each scope in `!sqtt.ranges` instead.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRANSFORMS_STATICSCOPES_SCOPERANGES_H
#define SQTT_LIB_TRANSFORMS_STATICSCOPES_SCOPERANGES_H

namespace sqtt {

class PassContext;

/// Puts the code of each range in the block of its scope, and deletes the list.
void recordScopeRanges(PassContext &Ctx);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_STATICSCOPES_SCOPERANGES_H
