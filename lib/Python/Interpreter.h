//===- Interpreter.h - Python's stable interface from C++ -------*- C++ -*-===//
//
// The extension uses only the stable ABI of Python 3.10, so one file serves all
// later versions. nanobind can do that only through a package that shares the
// system's C++ library with it, and ours must carry a newer one than RHEL 8
// has.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_PYTHON_INTERPRETER_H
#define SQTT_LIB_PYTHON_INTERPRETER_H

// Python's header must come before the system's.
#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030A0000 // NOLINT(readability-identifier-naming)
#include <Python.h>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace sqtt::python {

/// An exception of Python's, on its way through C++. Any thread may destroy it.
class PythonError final : public std::exception {
public:
  /// Takes over the exception that is pending.
  PythonError();
  /// Makes it pending again.
  void restore() const;
  const char *what() const noexcept override {
    return "Python raised an error";
  }

private:
  struct State;
  std::shared_ptr<State> Raised;
};

struct ReleaseReference {
  void operator()(PyObject *Value) const { Py_DecRef(Value); }
};
using Object = std::unique_ptr<PyObject, ReleaseReference>;

/// Takes the new reference that a call returned, and throws if the call failed.
Object checked(PyObject *Result);
inline Object none() { return Object(Py_NewRef(Py_None)); }

/// Unpacks a tuple as PyArg_ParseTuple does.
template <typename... Types>
void unpack(PyObject *Tuple, const char *Format, Types *...Out) {
  if (!PyArg_ParseTuple(Tuple, Format, Out...))
    throw PythonError();
}

/// Returns the content of a `bytes`, or a `str` as UTF-8. It lives as long as
/// \p Value does.
llvm::StringRef textOf(PyObject *Value);
std::vector<std::string> textsOf(PyObject *Iterable);
uint64_t numberOf(PyObject *Value);
void forEach(PyObject *Iterable, llvm::function_ref<void(PyObject *)> Visit);

Object toBytes(llvm::StringRef Text);
Object toStr(llvm::StringRef Text);
inline Object toBool(bool Value) { return Object(PyBool_FromLong(Value)); }
inline Object toInt(uint64_t Number) {
  return checked(PyLong_FromUnsignedLongLong(Number));
}
template <typename... Objects> Object toTuple(const Objects &...Elements) {
  return checked(PyTuple_Pack(sizeof...(Elements), Elements.get()...));
}
/// Returns a list of what \p Convert makes of each of \p Elements.
template <typename Range, typename Converter>
Object toList(const Range &Elements, Converter Convert) {
  Object List = checked(PyList_New(0));
  for (const auto &Element : Elements)
    if (PyList_Append(List.get(), Convert(Element).get()))
      throw PythonError();
  return List;
}

/// Issues a `sqtt.SqttWarning`, which the user's filters may turn into an
/// error.
void warn(llvm::StringRef Message);
/// Raises a `sqtt.Error`.
[[noreturn]] void fail(llvm::StringRef Message);

/// Lets Python's other threads run while it lives.
class WithoutGil {
public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil &) = delete;
  ~WithoutGil();

private:
  PyThreadState *Thread = PyEval_SaveThread();
};

/// Runs the handlers of pending signals, and throws what they raise. The thread
/// need not hold the GIL.
void checkSignals();

/// Calls \p Work for Python. If that throws, this makes the error pending and
/// returns false.
bool succeeds(llvm::function_ref<void()> Work);

/// Has the main thread call \p Work, which may raise, when it next runs Python.
/// Any thread may ask. It fails if too many calls are waiting.
bool callLater(std::function<void()> Work);

/// Returns the entry of a table of methods for \p Function, which takes `self`
/// and the tuple of arguments.
template <Object (*Function)(PyObject *, PyObject *)>
PyMethodDef method(const char *Name) {
  auto Call = [](PyObject *Self, PyObject *Arguments) {
    Object Result;
    succeeds([&] { Result = Function(Self, Arguments); });
    return Result.release();
  };
  return {Name, Call, METH_VARARGS, nullptr};
}

/// A class of Python whose instances each hold a \p T, and come only from C++.
template <typename T> class Class {
public:
  /// Adds it to \p Module. \p Name and \p Methods must stay alive.
  static void define(PyObject *Module, const char *Name, PyMethodDef *Methods) {
    PyType_Slot Slots[] = {{Py_tp_dealloc, reinterpret_cast<void *>(destroy)},
                           {Py_tp_methods, Methods},
                           {}};
    PyType_Spec Spec = {Name, sizeof(Instance), 0,
                        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
                        Slots};
    Type = reinterpret_cast<PyTypeObject *>(
        checked(PyType_FromSpec(&Spec)).release());
    if (PyModule_AddType(Module, Type))
      throw PythonError();
  }

  static Object wrap(T Value) {
    Object Result = checked(PyType_GenericAlloc(Type, 0));
    reinterpret_cast<Instance *>(Result.get())->Value = new T(std::move(Value));
    return Result;
  }

  static T &unwrap(PyObject *Self) {
    return *reinterpret_cast<Instance *>(Self)->Value;
  }

private:
  struct Instance {
    PyObject Header;
    T *Value;
  };

  static void destroy(PyObject *Self) {
    auto *SelfType = reinterpret_cast<PyObject *>(Py_TYPE(Self));
    delete reinterpret_cast<Instance *>(Self)->Value;
    PyObject_Free(Self);
    Py_DecRef(SelfType);
  }

  static inline PyTypeObject *Type = nullptr;
};

} // namespace sqtt::python

#endif // SQTT_LIB_PYTHON_INTERPRETER_H
