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

#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030A0000 // NOLINT(readability-identifier-naming)
#include <Python.h>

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
  struct Parts;
  std::shared_ptr<Parts> Raised;
};

struct ReleaseReference {
  void operator()(PyObject *Value) const { Py_DecRef(Value); }
};
using Object = std::unique_ptr<PyObject, ReleaseReference>;

/// Takes the new reference that a call returned, and throws if the call failed.
Object checked(PyObject *Result);
inline Object none() { return Object(Py_NewRef(Py_None)); }

/// Unpacks a tuple as PyArg_ParseTuple does.
template <typename... Places>
void unpack(PyObject *Tuple, const char *Format, Places *...Out) {
  if (!PyArg_ParseTuple(Tuple, Format, Out...))
    throw PythonError();
}

/// The content of a `bytes`, or a `str` as UTF-8.
std::string textOf(PyObject *Value);
std::vector<std::string> textsOf(PyObject *Iterable);
uint64_t numberOf(PyObject *Value);
void forEach(PyObject *Iterable, const std::function<void(PyObject *)> &Visit);

Object toBytes(const std::string &Text);
Object toStr(std::string_view Text);
void append(const Object &List, const Object &Item);

/// Lets Python's other threads run while it lives.
class WithoutGil {
public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil &) = delete;
  ~WithoutGil() { PyEval_RestoreThread(Thread); }

private:
  PyThreadState *Thread = PyEval_SaveThread();
};

class WithGil {
public:
  WithGil() = default;
  WithGil(const WithGil &) = delete;
  ~WithGil() { PyGILState_Release(Before); }

private:
  PyGILState_STATE Before = PyGILState_Ensure();
};

/// Calls \p Work for Python. If that throws, it makes the error pending and
/// returns false.
bool succeeds(const std::function<void()> &Work);

/// From any thread: has the main thread call \p Work, which may raise, when it
/// next runs Python. Fails if too many calls are waiting.
bool callLater(std::function<void()> Work);

/// The entry of a table of methods for \p Function, which takes `self` and the
/// tuple of arguments.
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

  static T &of(PyObject *Self) {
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
