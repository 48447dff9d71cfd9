//===- Interpreter.cpp - Python's stable interface from C++ ---------------===//

#include "Python/Interpreter.h"

using namespace sqtt;
using namespace sqtt::python;

struct PythonError::Parts {
  ~Parts() {
    WithGil Locked;
    for (PyObject *Part : {Type, Value, Traceback})
      Py_DecRef(Part);
  }
  PyObject *Type = nullptr, *Value = nullptr, *Traceback = nullptr;
};

PythonError::PythonError() : Raised(std::make_shared<Parts>()) {
  PyErr_Fetch(&Raised->Type, &Raised->Value, &Raised->Traceback);
}

void PythonError::restore() const {
  PyErr_Restore(Py_XNewRef(Raised->Type), Py_XNewRef(Raised->Value),
                Py_XNewRef(Raised->Traceback));
}

Object python::checked(PyObject *Result) {
  if (!Result)
    throw PythonError();
  return Object(Result);
}

std::string python::textOf(PyObject *Value) {
  const char *Text = nullptr;
  Py_ssize_t Size = 0;
  if (!PyArg_Parse(Value, "s#", &Text, &Size))
    throw PythonError();
  return {Text, static_cast<size_t>(Size)};
}

std::vector<std::string> python::textsOf(PyObject *Iterable) {
  std::vector<std::string> Texts;
  forEach(Iterable, [&](PyObject *Item) { Texts.push_back(textOf(Item)); });
  return Texts;
}

uint64_t python::numberOf(PyObject *Value) {
  uint64_t Number = PyLong_AsUnsignedLongLong(Value);
  if (PyErr_Occurred())
    throw PythonError();
  return Number;
}

void python::forEach(PyObject *Iterable,
                     const std::function<void(PyObject *)> &Visit) {
  Object Iterator = checked(PyObject_GetIter(Iterable));
  while (Object Item{PyIter_Next(Iterator.get())})
    Visit(Item.get());
  if (PyErr_Occurred())
    throw PythonError();
}

Object python::toBytes(const std::string &Text) {
  return checked(PyBytes_FromStringAndSize(Text.data(), Text.size()));
}

Object python::toStr(std::string_view Text) {
  return checked(PyUnicode_FromStringAndSize(Text.data(), Text.size()));
}

void python::append(const Object &List, const Object &Item) {
  if (PyList_Append(List.get(), Item.get()))
    throw PythonError();
}

bool python::succeeds(const std::function<void()> &Work) {
  try {
    Work();
    return true;
  } catch (const PythonError &Raised) {
    Raised.restore();
  } catch (const std::bad_alloc &) {
    PyErr_NoMemory();
  } catch (const std::exception &Why) {
    PyErr_SetString(PyExc_RuntimeError, Why.what());
  }
  return false;
}

bool python::callLater(std::function<void()> Work) {
  auto Call = [](void *Given) {
    std::unique_ptr<std::function<void()>> Pending(
        static_cast<std::function<void()> *>(Given));
    return succeeds(*Pending) ? 0 : -1;
  };
  auto *Pending = new std::function<void()>(std::move(Work));
  if (!Py_AddPendingCall(Call, Pending))
    return true;
  delete Pending;
  return false;
}
