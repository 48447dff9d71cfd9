//===- TableBindings.cpp - Rows and trace tables for Python ---------------===//

#include "Python/Bindings.h"

#include "Python/ArrowWriter.h"
#include "Python/BatchReader.h"
#include "Python/NativeWork.h"
#include "sqtt/Table/Writers.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::python;

namespace {
/// A table of some dispatches that has not been decoded.
struct UnreadTable {
  DispatchSelection Selection;
  const TraceTable *Kind = nullptr;
};
} // namespace

// Python shares its rows, since Arrow may release them later, on any thread.
using RowsClass = Class<std::shared_ptr<Rows>>;
using ReaderClass = Class<std::shared_ptr<BatchReader>>;
using UnreadClass = Class<UnreadTable>;
using SelectionClass = Class<DispatchSelection>;

/// What `sqtt.FieldSchema` calls the scalars of FieldType, in their order.
static constexpr StringRef TypeNames[] = {"bool",   "uint8", "uint32",  "int32",
                                          "uint64", "int64", "float64", "str"};

static Object toSchema(const FieldSchema &Record) {
  return toList(Record.Children, [](const FieldSchema &Scalar) {
    return toTuple(toStr(Scalar.Name),
                   toTuple(toStr(TypeNames[static_cast<size_t>(Scalar.Type)]),
                           toBool(Scalar.IsNullable),
                           toStr(unitName(Scalar.Unit)),
                           toStr(Scalar.Meaning)));
  });
}

/// Returns the capsule of an Arrow stream of the batches that \p Next gives.
static Object toStream(const FieldSchema &Schema,
                       std::function<std::shared_ptr<Rows>()> Next) {
  auto NextComplete = [Next = std::move(Next)] {
    std::shared_ptr<Rows> Batch = Next();
    NativeWork Working;
    return Batch ? std::shared_ptr<const Table>(Batch, &Batch->table())
                 : nullptr;
  };
  static constexpr char Name[] = "arrow_array_stream";
  auto Stream = std::make_unique<nanoarrow::UniqueArrayStream>();
  writeArrowStream(Schema, std::move(NextComplete), *Stream->get());
  Object Capsule =
      checked(PyCapsule_New(Stream->get(), Name, [](PyObject *Dying) {
        delete static_cast<nanoarrow::UniqueArrayStream *>(
            PyCapsule_GetContext(Dying));
      }));
  PyCapsule_SetContext(Capsule.get(), Stream.release());
  return Capsule;
}

Object python::toRows(Table Flat) {
  return RowsClass::wrap(std::make_shared<Rows>(std::move(Flat)));
}

static Object countRows(PyObject *Self, PyObject *) {
  return toInt(RowsClass::unwrap(Self)->size());
}

static Object schemaOfRows(PyObject *Self, PyObject *) {
  return toSchema(RowsClass::unwrap(Self)->schema());
}

static Object columnOfRows(PyObject *Self, PyObject *Arguments) {
  Py_ssize_t Index = 0;
  unpack(Arguments, "n", &Index);
  const Column *Values = nullptr;
  {
    WithoutGil Unlocked;
    NativeWork Working;
    Values = &RowsClass::unwrap(Self)->column(Index);
  }
  std::string Nulls;
  if (Values->field().IsNullable)
    for (size_t Row : seq(Values->size()))
      Nulls.push_back(static_cast<char>(Values->isNull(Row)));
  // NumPy wants an address even for no rows.
  const char *Address = Values->size() ? Values->bytes().data() : "";
  return toTuple(
      toInt(reinterpret_cast<uintptr_t>(Address)), toBytes(Nulls),
      toList(seq<int32_t>(Values->Texts.Offsets.size() - 1),
             [&](int32_t Number) { return toStr(Values->Texts[Number]); }));
}

static Object streamOfRows(PyObject *Self, PyObject *) {
  std::shared_ptr<Rows> Unsent = RowsClass::unwrap(Self);
  return toStream(Unsent->schema(), [Unsent]() mutable {
    return std::exchange(Unsent, nullptr);
  });
}

/// Returns the enumerator whose name in \p Names is \p Name.
template <typename Enum>
static Enum enumeratorNamed(ArrayRef<StringRef> Names, StringRef Name) {
  if (!is_contained(Names, Name))
    throw std::invalid_argument("a column cannot hold " + Name.str());
  return static_cast<Enum>(find(Names, Name) - Names.begin());
}

/// The package has checked the columns' sizes, and that their texts differ.
static Object copyColumns(PyObject *, PyObject *Arguments) {
  PyObject *Fields = nullptr, *Columns = nullptr;
  Py_ssize_t Count = 0;
  unpack(Arguments, "OOn", &Fields, &Columns, &Count);
  auto Schema = std::make_shared<FieldSchema>();
  forEach(Fields, [&](PyObject *Tuple) {
    const char *Name = nullptr, *Type = nullptr, *Measure = nullptr;
    const char *Meaning = nullptr;
    int IsNullable = 0;
    unpack(Tuple, "s(spss)", &Name, &Type, &IsNullable, &Measure, &Meaning);
    Schema->Children.push_back({Name,
                                enumeratorNamed<FieldType>(TypeNames, Type),
                                enumeratorNamed<Unit>(unitNames(), Measure),
                                Meaning, IsNullable != 0});
  });
  Table Copy(Schema);
  Copy.rows().setSize(Count);
  Column *Next = Copy.rows().Children.data();
  forEach(Columns, [&](PyObject *Tuple) {
    PyObject *Values = nullptr, *Nulls = nullptr, *Texts = nullptr;
    unpack(Tuple, "OOO", &Values, &Nulls, &Texts);
    Column &Out = *Next++;
    copy(textOf(Values), Out.allocate<char>(textOf(Values).size()));
    Out.setSize(Count);
    for (auto [Row, IsNull] : enumerate(textOf(Nulls)))
      if (IsNull)
        Out.setNull(Row);
    forEach(Texts, [&](PyObject *Text) { Out.Texts.numberOf(textOf(Text)); });
  });
  return toRows(std::move(Copy));
}

static Object selectDispatches(PyObject *, PyObject *Arguments) {
  PyObject *Paths = nullptr, *Objects = nullptr, *Texts = nullptr;
  PyObject *Agent = nullptr, *Engines = nullptr;
  int AssumeEntry = 0;
  unpack(Arguments, "OOOOOp", &Paths, &Objects, &Texts, &Agent, &Engines,
         &AssumeEntry);
  auto Text = [&](const char *Key) {
    return textOf(checked(PyMapping_GetItemString(Texts, Key)).get()).str();
  };
  std::vector<unsigned> EngineNumbers;
  forEach(Engines, [&](PyObject *Engine) {
    EngineNumbers.push_back(std::min<uint64_t>(numberOf(Engine), UINT_MAX));
  });
  DispatchSelector Selector{
      {textsOf(Paths), textsOf(Objects), Text("dispatch"), Text("process"),
       Agent == Py_None ? std::nullopt : std::optional(numberOf(Agent))},
      Text("kernel"),
      Text("compat"),
      std::move(EngineNumbers),
      AssumeEntry != 0};
  DispatchSelection Selection;
  std::string Problem;
  {
    WithoutGil Unlocked;
    NativeWork Working;
    Problem = toString(Selection.select(Selector));
  }
  if (!Problem.empty())
    fail(Problem);
  return SelectionClass::wrap(std::move(Selection));
}

static Object listDispatches(PyObject *Self, PyObject *) {
  return toList(SelectionClass::unwrap(Self).Dispatches,
                [](const DispatchFiles &Files) {
                  return toTuple(toInt(Files.Number),
                                 Files.Agent ? toInt(*Files.Agent) : none(),
                                 toBytes(Files.Process));
                });
}

static Object tableOfSelection(PyObject *Self, PyObject *Arguments) {
  const char *Name = nullptr;
  unpack(Arguments, "s", &Name);
  for (const TraceTable &Kind : traceTables())
    if (Kind.Schema->Name == Name)
      return UnreadClass::wrap({SelectionClass::unwrap(Self), &Kind});
  throw std::invalid_argument("there is no such table");
}

static Object schemaOfUnread(PyObject *Self, PyObject *) {
  return toSchema(*UnreadClass::unwrap(Self).Kind->Schema);
}

static std::shared_ptr<BatchReader> createReader(PyObject *Self,
                                                 PyObject *Arguments) {
  Py_ssize_t BatchRows = 0;
  unpack(Arguments, "n", &BatchRows);
  const UnreadTable &Unread = UnreadClass::unwrap(Self);
  return BatchReader::create(Unread.Selection, *Unread.Kind, BatchRows);
}

static Object readUnread(PyObject *Self, PyObject *Arguments) {
  return ReaderClass::wrap(createReader(Self, Arguments));
}

/// Arrow cannot pass on what a signal's handler raises. So the stream ends, and
/// Python raises that as soon as the consumer returns to it.
static std::shared_ptr<Rows> nextForArrow(BatchReader &Reader,
                                          uint64_t MainThread) {
  auto Poll = [&] {
    if (PyThread_get_thread_ident() == MainThread)
      checkSignals();
  };
  try {
    Poll();
    std::shared_ptr<Rows> Batch = Reader.next(Poll);
    for (std::string &Message : Reader.takeWarnings())
      callLater([Message = std::move(Message)] { warn(Message); });
    return Batch;
  } catch (const PythonError &) {
    if (!callLater([Raised = std::current_exception()] {
          std::rethrow_exception(Raised);
        }))
      throw;
    return nullptr;
  }
}

static Object streamOfUnread(PyObject *Self, PyObject *Arguments) {
  Object Threading = checked(PyImport_ImportModule("threading"));
  Object Thread =
      checked(PyObject_CallMethod(Threading.get(), "main_thread", nullptr));
  uint64_t MainThread =
      numberOf(checked(PyObject_GetAttrString(Thread.get(), "ident")).get());
  return toStream(*UnreadClass::unwrap(Self).Kind->Schema,
                  [Reader = createReader(Self, Arguments), MainThread] {
                    return nextForArrow(*Reader, MainThread);
                  });
}

static Object nextBatch(PyObject *Self, PyObject *) {
  BatchReader &Reader = *ReaderClass::unwrap(Self);
  std::shared_ptr<Rows> Batch;
  {
    WithoutGil Unlocked;
    Batch = Reader.next(checkSignals);
  }
  for (const std::string &Message : Reader.takeWarnings())
    warn(Message);
  return Batch ? RowsClass::wrap(Batch) : none();
}

void python::bindTables(PyObject *Module) {
  static PyMethodDef Functions[] = {method<selectDispatches>("select"),
                                    method<copyColumns>("copy_columns"),
                                    {}};
  static PyMethodDef RowsMethods[] = {method<countRows>("count"),
                                      method<schemaOfRows>("schema"),
                                      method<columnOfRows>("column"),
                                      method<streamOfRows>("stream"),
                                      {}};
  static PyMethodDef ReaderMethods[] = {method<nextBatch>("next"), {}};
  static PyMethodDef UnreadMethods[] = {method<schemaOfUnread>("schema"),
                                        method<readUnread>("read"),
                                        method<streamOfUnread>("stream"),
                                        {}};
  static PyMethodDef SelectionMethods[] = {method<listDispatches>("dispatches"),
                                           method<tableOfSelection>("table"),
                                           {}};
  addFunctions(Module, Functions);
  RowsClass::define(Module, "sqtt._native.Rows", RowsMethods);
  ReaderClass::define(Module, "sqtt._native.BatchReader", ReaderMethods);
  UnreadClass::define(Module, "sqtt._native.UnreadTable", UnreadMethods);
  SelectionClass::define(Module, "sqtt._native.Selection", SelectionMethods);
}
