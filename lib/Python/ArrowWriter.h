//===- ArrowWriter.h - Flat tables as a stream of Arrow's -------*- C++ -*-===//

#ifndef SQTT_LIB_PYTHON_ARROWWRITER_H
#define SQTT_LIB_PYTHON_ARROWWRITER_H

#include "sqtt/Table/Table.h"
#include <functional>
#include <nanoarrow/nanoarrow.hpp>

namespace sqtt::python {

/// Gives the next table of a stream, or null at its end. Any thread may call
/// it, and what it throws becomes the stream's error.
using NextTable = std::function<std::shared_ptr<const Table>()>;

/// Makes \p Out a stream of tables whose fields are the scalars of \p Schema.
/// Numbers and texts are shared with the tables, and not copied. Text is
/// dictionary-encoded, and each field has `unit` and `meaning` as metadata.
void writeArrowStream(const FieldSchema &Schema, NextTable Next,
                      ArrowArrayStream &Out);

} // namespace sqtt::python

#endif // SQTT_LIB_PYTHON_ARROWWRITER_H
