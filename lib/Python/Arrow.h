//===- Arrow.h - Rows through Arrow's C stream interface --------*- C++ -*-===//

#ifndef SQTT_LIB_PYTHON_ARROW_H
#define SQTT_LIB_PYTHON_ARROW_H

#include "Python/Rows.h"
#include <functional>

namespace sqtt::python {

/// Returns a new `ArrowArrayStream`, whose batches share the memory of those
/// that \p Next gives until it gives null. Any thread may call that.
void *newArrowStream(Schema Fields,
                     std::function<std::shared_ptr<Rows>()> Next);
/// Releases it too, unless a consumer has taken it over.
void deleteArrowStream(void *Given) noexcept;

} // namespace sqtt::python

#endif // SQTT_LIB_PYTHON_ARROW_H
