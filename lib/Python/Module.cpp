//===- Module.cpp - The extension behind the package ----------------------===//
//
// sqtt/_native.pyi describes it. Paths and messages cross as bytes.
//
//===----------------------------------------------------------------------===//

// Python's header must come before the system's.
#include "Python/Interpreter.h"

#include "Python/Arrow.h"
#include "Python/NativeWork.h"
#include "Python/Reader.h"
#include "sqtt/Driver/Driver.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Parallel.h"

using namespace sqtt;
using namespace sqtt::python;

// Python never owns rows by itself, since Arrow may release them on any thread.
using RowsClass = Class<std::shared_ptr<Rows>>;
using ReaderClass = Class<std::shared_ptr<Reader>>;
using ChosenClass = Class<DispatchSelection>;

/// Calls `warn` or `fail` of sqtt._errors.
static void tell(const char *How, const std::string &Message) {
  Object Errors = checked(PyImport_ImportModule("sqtt._errors"));
  checked(PyObject_CallMethod(Errors.get(), How, "O", toBytes(Message).get()));
}

static Object streamOf(const Schema &Fields,
                       std::function<std::shared_ptr<Rows>()> Next) {
  static constexpr char Name[] = "arrow_array_stream";
  return checked(PyCapsule_New(
      newArrowStream(Fields, std::move(Next)), Name, [](PyObject *Capsule) {
        deleteArrowStream(PyCapsule_GetPointer(Capsule, Name));
      }));
}

static Object namesOf(const Schema &Fields) {
  Object Names = checked(PyList_New(0));
  for (const Field &Column : Fields)
    append(Names, toStr(Column.Name));
  return Names;
}

static const TraceTable &tableNamed(llvm::StringRef Name) {
  return Name == "waves"     ? waveTable()
         : Name == "markers" ? markerTable()
                             : instructionTable();
}

static Object countRows(PyObject *Self, PyObject *) {
  return checked(PyLong_FromSize_t(RowsClass::of(Self)->size()));
}

static Object namesOfRows(PyObject *Self, PyObject *) {
  return namesOf(RowsClass::of(Self)->Fields);
}

static Object columnOfRows(PyObject *Self, PyObject *Arguments) {
  Py_ssize_t Index = 0;
  unpack(Arguments, "n", &Index);
  Rows &All = *RowsClass::of(Self);
  ColumnType Type = All.Fields.at(Index).Type;
  const Column *Made = nullptr;
  {
    WithoutGil Unlocked;
    Made = &All.column(Index);
  }
  Object Texts = checked(PyList_New(0));
  const std::vector<int32_t> &Offsets = Made->Texts.Offsets;
  for (size_t At : llvm::seq(Offsets.size() - 1))
    append(Texts,
           toStr(std::string_view(Made->Texts.Bytes)
                     .substr(Offsets[At], Offsets[At + 1] - Offsets[At])));
  return checked(Py_BuildValue(
      "CKO", static_cast<int>(Type),
      reinterpret_cast<unsigned long long>(Made->Values.data()), Texts.get()));
}

static Object streamOfRows(PyObject *Self, PyObject *) {
  std::shared_ptr<Rows> Left = RowsClass::of(Self);
  return streamOf(Left->Fields,
                  [Left]() mutable { return std::exchange(Left, nullptr); });
}

/// The package has checked their types and sizes, and that labels are distinct.
static Object copyColumns(PyObject *, PyObject *Arguments) {
  PyObject *Given = nullptr;
  Py_ssize_t Count = 0;
  unpack(Arguments, "On", &Given, &Count);
  Schema Fields;
  std::vector<Column> Columns;
  forEach(Given, [&](PyObject *Item) {
    PyObject *Name = nullptr, *Texts = nullptr;
    int Type = 0;
    const char *Bytes = nullptr;
    Py_ssize_t Size = 0;
    unpack(Item, "OCy#O", &Name, &Type, &Bytes, &Size, &Texts);
    Fields.push_back({textOf(Name), static_cast<ColumnType>(Type)});
    Column &Copy = Columns.emplace_back();
    std::copy_n(Bytes, Size, Copy.allocate<char>(Size));
    for (const std::string &Text : textsOf(Texts))
      Copy.Texts.numberOf(Text);
  });
  return RowsClass::wrap(std::make_shared<GivenRows>(std::move(Fields), Count,
                                                     std::move(Columns)));
}

static Object choose(PyObject *, PyObject *Arguments) {
  PyObject *Paths = nullptr, *Objects = nullptr, *Texts = nullptr;
  PyObject *Agent = nullptr, *Engines = nullptr;
  int AssumeEntry = 0;
  unpack(Arguments, "OOOOOp", &Paths, &Objects, &Texts, &Agent, &Engines,
         &AssumeEntry);
  auto Text = [&](const char *Key) {
    return textOf(checked(PyMapping_GetItemString(Texts, Key)).get());
  };
  std::vector<unsigned> EngineNumbers;
  forEach(Engines, [&](PyObject *Engine) {
    EngineNumbers.push_back(std::min<uint64_t>(numberOf(Engine), UINT_MAX));
  });
  DispatchChoice Choice{
      {textsOf(Paths), textsOf(Objects), Text("dispatch"), Text("process"),
       Agent == Py_None ? std::nullopt : std::optional(numberOf(Agent))},
      Text("kernel"),
      Text("compat"),
      std::move(EngineNumbers),
      AssumeEntry != 0};
  DispatchSelection Chosen;
  std::string Problem;
  {
    WithoutGil Unlocked;
    NativeWork Working;
    Problem = toString(Chosen.choose(Choice));
  }
  if (!Problem.empty())
    tell("fail", Problem);
  return ChosenClass::wrap(std::move(Chosen));
}

static Object listDispatches(PyObject *Self, PyObject *) {
  Object All = checked(PyList_New(0));
  for (const DispatchFiles &Files : ChosenClass::of(Self).Dispatches) {
    Object Agent = Files.Agent
                       ? checked(PyLong_FromUnsignedLongLong(*Files.Agent))
                       : none();
    append(All, checked(Py_BuildValue(
                    "KOO", static_cast<unsigned long long>(Files.Number),
                    Agent.get(), toBytes(Files.Process).get())));
  }
  return All;
}

static std::shared_ptr<Reader> newReader(PyObject *Chosen,
                                         PyObject *Arguments) {
  const char *Table = nullptr;
  Py_ssize_t BatchRows = 0;
  unpack(Arguments, "sn", &Table, &BatchRows);
  return Reader::create(ChosenClass::of(Chosen), tableNamed(Table), BatchRows);
}

static Object readChosen(PyObject *Self, PyObject *Arguments) {
  return ReaderClass::wrap(newReader(Self, Arguments));
}

static void checkSignals() {
  WithGil Locked;
  if (PyErr_CheckSignals())
    throw PythonError();
}

/// Arrow cannot pass on what a signal's handler raises. So the stream ends, and
/// Python raises that as soon as the consumer returns to it.
static std::shared_ptr<Rows> nextForArrow(Reader &From, uint64_t MainThread) {
  auto Poll = [&] {
    if (PyThread_get_thread_ident() == MainThread)
      checkSignals();
  };
  try {
    Poll();
    std::shared_ptr<Rows> Batch = From.next(Poll);
    for (std::string &Message : From.takeWarnings())
      callLater([Message = std::move(Message)] { tell("warn", Message); });
    return Batch;
  } catch (const PythonError &) {
    if (!callLater([Raised = std::current_exception()] {
          std::rethrow_exception(Raised);
        }))
      throw;
    return nullptr;
  }
}

static Object streamChosen(PyObject *Self, PyObject *Arguments) {
  std::shared_ptr<Reader> From = newReader(Self, Arguments);
  Object Threading = checked(PyImport_ImportModule("threading"));
  Object Thread =
      checked(PyObject_CallMethod(Threading.get(), "main_thread", nullptr));
  uint64_t MainThread =
      numberOf(checked(PyObject_GetAttrString(Thread.get(), "ident")).get());
  return streamOf(From->Table.Fields, [From, MainThread] {
    return nextForArrow(*From, MainThread);
  });
}

static Object nextBatch(PyObject *Self, PyObject *) {
  Reader &From = *ReaderClass::of(Self);
  std::shared_ptr<Rows> Batch;
  {
    WithoutGil Unlocked;
    Batch = From.next(checkSignals);
  }
  for (const std::string &Message : From.takeWarnings())
    tell("warn", Message);
  return Batch ? RowsClass::wrap(Batch) : none();
}

static Object compileOrFail(PyObject *, PyObject *Arguments) {
  PyObject *Source = nullptr, *Processor = nullptr, *Features = nullptr;
  PyObject *Steps = nullptr, *Settings = nullptr;
  unpack(Arguments, "OOOOO", &Source, &Processor, &Features, &Steps, &Settings);
  std::string Input = textOf(Source);
  DriverOptions Opts;
  Opts.Processor = textOf(Processor);
  Opts.Features = textOf(Features);
  Opts.Pipeline = textsOf(Steps);
  Opts.PortableText = true;
  forEach(Settings, [&](PyObject *Name) {
    Object Value = checked(PyObject_GetItem(Settings, Name));
    if (llvm::Error Err = Opts.Overrides.set(textOf(Name), textOf(Value.get())))
      tell("fail", toString(std::move(Err)));
  });
  DriverResult Result;
  {
    WithoutGil Unlocked;
    NativeWork Working;
    Result = runDriver({Input, "<ir>"}, Opts);
  }
  std::vector<std::string> Errors;
  for (const DriverMessage &Message : Result.Messages)
    if (Message.Severity == llvm::DS_Error)
      Errors.push_back(Message.str());
    else if (Message.Severity == llvm::DS_Warning)
      tell("warn", Message.str());
  if (!Errors.empty())
    tell("fail", llvm::join(Errors, "\n"));
  return toBytes(Result.Output);
}

static Object namesOfTable(PyObject *, PyObject *Arguments) {
  const char *Table = nullptr;
  unpack(Arguments, "s", &Table);
  return namesOf(tableNamed(Table).Fields);
}

static Object createModule() {
  static PyMethodDef Functions[] = {method<compileOrFail>("compile"),
                                    method<choose>("choose"),
                                    method<copyColumns>("copy_columns"),
                                    method<namesOfTable>("names_of"),
                                    {}};
  static PyMethodDef RowsMethods[] = {method<countRows>("count"),
                                      method<namesOfRows>("names"),
                                      method<columnOfRows>("column"),
                                      method<streamOfRows>("stream"),
                                      {}};
  static PyMethodDef ReaderMethods[] = {method<nextBatch>("next"), {}};
  static PyMethodDef ChosenMethods[] = {method<listDispatches>("dispatches"),
                                        method<readChosen>("read"),
                                        method<streamChosen>("stream"),
                                        {}};
  static PyModuleDef Definition = {
      PyModuleDef_HEAD_INIT, "sqtt._native", {}, -1, Functions, {}, {}, {}, {}};
  Object Module = checked(PyModule_Create(&Definition));
  if (PyModule_AddStringConstant(Module.get(), "version", SQTT_VERSION))
    throw PythonError();
  RowsClass::define(Module.get(), "sqtt._native.Rows", RowsMethods);
  ReaderClass::define(Module.get(), "sqtt._native.Reader", ReaderMethods);
  ChosenClass::define(Module.get(), "sqtt._native.Chosen", ChosenMethods);
  return Module;
}

// NOLINTNEXTLINE(readability-identifier-naming,bugprone-reserved-identifier)
PyMODINIT_FUNC PyInit__native() {
  // LLVM's pool of threads would not survive a fork.
  llvm::parallel::strategy = llvm::hardware_concurrency(1);
  Object Module;
  succeeds([&] { Module = createModule(); });
  return Module.release();
}
