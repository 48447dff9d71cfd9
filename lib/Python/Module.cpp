//===- Module.cpp - The extension's entry, and its compiler ---------------===//

#include "Python/Bindings.h"
#include "Python/NativeWork.h"
#include "sqtt/Driver/Driver.h"
#include "sqtt/Support/Signals.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Parallel.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::python;

static Object compile(PyObject *, PyObject *Arguments) {
  PyObject *Source = nullptr, *Processor = nullptr, *Features = nullptr;
  PyObject *Pipeline = nullptr, *Settings = nullptr;
  unpack(Arguments, "OOOOO", &Source, &Processor, &Features, &Pipeline,
         &Settings);
  std::string Input = textOf(Source).str();
  DriverOptions Options;
  Options.Processor = textOf(Processor);
  Options.Features = textOf(Features);
  Options.Pipeline = textsOf(Pipeline);
  Options.PortableText = true;
  forEach(Settings, [&](PyObject *Name) {
    Object Value = checked(PyObject_GetItem(Settings, Name));
    if (Error Err = Options.Overrides.set(textOf(Name), textOf(Value.get())))
      fail(toString(std::move(Err)));
  });
  DriverResult Result;
  {
    WithoutGil Unlocked;
    NativeWork Working;
    Result = runDriver({Input, "<ir>"}, Options);
  }
  std::vector<std::string> Errors;
  for (const DriverMessage &Message : Result.Messages)
    if (Message.Severity == DS_Error)
      Errors.push_back(Message.str());
    else if (Message.Severity == DS_Warning)
      warn(Message.str());
  if (!Errors.empty())
    fail(join(Errors, "\n"));
  return toBytes(Result.Output);
}

static Object createModule() {
  static PyMethodDef Functions[] = {method<compile>("compile"), {}};
  static PyModuleDef Definition = {
      PyModuleDef_HEAD_INIT, "sqtt._native", {}, -1, Functions, {}, {}, {}, {}};
  Object Module = checked(PyModule_Create(&Definition));
  if (PyModule_AddStringConstant(Module.get(), "version", SQTT_VERSION))
    throw PythonError();
  bindTables(Module.get());
  bindCommands(Module.get());
  return Module;
}

// NOLINTNEXTLINE(readability-identifier-naming,bugprone-reserved-identifier)
PyMODINIT_FUNC PyInit__native() {
  // LLVM's global pool of threads would not survive a fork.
  parallel::strategy = hardware_concurrency(1);
  leaveSignalsToHost();
  Object Module;
  succeeds([&] { Module = createModule(); });
  return Module.release();
}
