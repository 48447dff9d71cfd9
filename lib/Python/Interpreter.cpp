//===- Interpreter.cpp - Python's stable interface from C++ ---------------===//

#include "Python/Interpreter.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::python;

/// Calls \p TakeGil. If a daemon thread does so while Python exits, versions
/// before 3.14 unwind its stack, which would abort the process in a destructor.
/// The thread then sleeps until the process ends, as in later versions.
template <typename Function> static auto takeGilOrSleep(Function TakeGil) {
  try {
    return TakeGil();
  } catch (...) {
    while (true)
      pause();
  }
}

WithoutGil::~WithoutGil() {
  takeGilOrSleep([&] { PyEval_RestoreThread(Thread); });
}

namespace {
class WithGil {
public:
  WithGil() = default;
  WithGil(const WithGil &) = delete;
  ~WithGil() { PyGILState_Release(Before); }

private:
  PyGILState_STATE Before = takeGilOrSleep(PyGILState_Ensure);
};
} // namespace

void python::checkSignals() {
  WithGil Locked;
  if (PyErr_CheckSignals())
    throw PythonError();
}

struct PythonError::State {
  ~State() {
    WithGil Locked;
    for (PyObject *Reference : {Type, Value, Traceback})
      Py_DecRef(Reference);
  }
  PyObject *Type = nullptr, *Value = nullptr, *Traceback = nullptr;
};

PythonError::PythonError() : Raised(std::make_shared<State>()) {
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

StringRef python::textOf(PyObject *Value) {
  const char *Text = nullptr;
  Py_ssize_t Size = 0;
  if (!PyArg_Parse(Value, "s#", &Text, &Size))
    throw PythonError();
  return {Text, static_cast<size_t>(Size)};
}

std::vector<std::string> python::textsOf(PyObject *Iterable) {
  std::vector<std::string> Texts;
  forEach(Iterable, [&](PyObject *Text) { Texts.emplace_back(textOf(Text)); });
  return Texts;
}

uint64_t python::numberOf(PyObject *Value) {
  uint64_t Number = PyLong_AsUnsignedLongLong(Value);
  if (PyErr_Occurred())
    throw PythonError();
  return Number;
}

void python::forEach(PyObject *Iterable, function_ref<void(PyObject *)> Visit) {
  Object Iterator = checked(PyObject_GetIter(Iterable));
  while (Object Element{PyIter_Next(Iterator.get())})
    Visit(Element.get());
  if (PyErr_Occurred())
    throw PythonError();
}

Object python::toBytes(StringRef Text) {
  return checked(PyBytes_FromStringAndSize(Text.data(), Text.size()));
}

Object python::toStr(StringRef Text) {
  return checked(PyUnicode_FromStringAndSize(Text.data(), Text.size()));
}

static void callErrorsModule(const char *Function, StringRef Message) {
  Object Errors = checked(PyImport_ImportModule("sqtt._errors"));
  checked(
      PyObject_CallMethod(Errors.get(), Function, "O", toBytes(Message).get()));
}

void python::warn(StringRef Message) { callErrorsModule("warn", Message); }

void python::fail(StringRef Message) {
  callErrorsModule("fail", Message);
  llvm_unreachable("sqtt._errors.fail always raises");
}

bool python::succeeds(function_ref<void()> Work) {
  try {
    Work();
    return true;
  } catch (const PythonError &Raised) {
    Raised.restore();
  } catch (const std::bad_alloc &) {
    PyErr_NoMemory();
  } catch (const std::exception &Exception) {
    PyErr_SetString(PyExc_RuntimeError, Exception.what());
  }
  return false;
}

bool python::callLater(std::function<void()> Work) {
  auto Call = [](void *Argument) {
    std::unique_ptr<std::function<void()>> Pending(
        static_cast<std::function<void()> *>(Argument));
    return succeeds(*Pending) ? 0 : -1;
  };
  auto *Pending = new std::function<void()>(std::move(Work));
  if (!Py_AddPendingCall(Call, Pending))
    return true;
  delete Pending;
  return false;
}
