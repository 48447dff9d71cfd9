//===- Bindings.h - The parts of the extension module -----------*- C++ -*-===//
//
// sqtt/_native.pyi describes what they offer. Paths and messages cross as
// bytes, because they need not be UTF-8.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_PYTHON_BINDINGS_H
#define SQTT_LIB_PYTHON_BINDINGS_H

#include "Python/Interpreter.h"
#include "sqtt/Table/Table.h"

namespace sqtt::python {

/// Each adds its functions and classes to \p Module.
void bindTables(PyObject *Module);
void bindCommands(PyObject *Module);

/// Returns \p Flat as an instance of `Rows`.
Object toRows(Table Flat);

inline void addFunctions(PyObject *Module, PyMethodDef *Functions) {
  if (PyModule_AddFunctions(Module, Functions))
    throw PythonError();
}

} // namespace sqtt::python

#endif // SQTT_LIB_PYTHON_BINDINGS_H
