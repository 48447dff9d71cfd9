//===- Arrow.cpp - Rows through Arrow's C stream interface ----------------===//

#include "Python/Arrow.h"
#include <cerrno>

using namespace sqtt::python;

namespace {

/// What a schema and an array have in common. A consumer may move a child
/// away, so each node owns what it points to.
template <typename Node> struct Family {
  ~Family() {
    for (Node &Own : Children)
      if (Own.Release)
        Own.Release(&Own);
  }
  /// Makes \p Parent the owner of this. Its children are \p Count fields, or
  /// else its dictionary.
  void giveTo(Node &Parent, size_t Count, bool HasDictionary) {
    Children.resize(Count + HasDictionary);
    for (Node &Own : Children)
      Pointers.push_back(&Own);
    Parent.ChildCount = Count;
    Parent.Children = Pointers.data();
    Parent.Dictionary = HasDictionary ? &Children.back() : nullptr;
    Parent.Private = this;
    Parent.Release = [](Node *Own) {
      delete static_cast<Family *>(Own->Private);
      Own->Release = nullptr;
    };
  }

  std::vector<Node> Children;
  std::vector<Node *> Pointers;
  std::string Format, Name;
  std::vector<const void *> Buffers;
  std::shared_ptr<Rows> Owner;
};

// These three are laid out as the interface prescribes.
struct SchemaNode {
  const char *Format, *Name, *Metadata;
  int64_t Flags, ChildCount;
  SchemaNode **Children, *Dictionary;
  void (*Release)(SchemaNode *);
  void *Private;
};

struct ArrayNode {
  int64_t Length, NullCount, Offset, BufferCount, ChildCount;
  const void **Buffers;
  ArrayNode **Children, *Dictionary;
  void (*Release)(ArrayNode *);
  void *Private;
};

struct Stream {
  int (*GetSchema)(Stream *, SchemaNode *);
  int (*GetNext)(Stream *, ArrayNode *);
  const char *(*GetLastError)(Stream *);
  void (*Release)(Stream *);
  void *Private;
};

struct Source {
  Schema Fields;
  std::function<std::shared_ptr<Rows>()> Next;
  std::string Problem;
};

} // namespace

static void describe(SchemaNode &Out, std::string Format, std::string Name,
                     size_t Children = 0, bool HasDictionary = false) {
  auto *Own = new Family<SchemaNode>;
  Own->Format = std::move(Format);
  Own->Name = std::move(Name);
  Out = {};
  Out.Format = Own->Format.c_str();
  Out.Name = Own->Name.c_str();
  Own->giveTo(Out, Children, HasDictionary);
}

static void share(ArrayNode &Out, const std::shared_ptr<Rows> &Owner,
                  size_t Length, std::vector<const void *> Buffers,
                  size_t Children = 0, bool HasDictionary = false) {
  auto *Own = new Family<ArrayNode>;
  Own->Owner = Owner;
  Own->Buffers = std::move(Buffers);
  Out = {};
  Out.Length = Length;
  Out.BufferCount = Own->Buffers.size();
  Out.Buffers = Own->Buffers.data();
  Own->giveTo(Out, Children, HasDictionary);
}

static void getSchema(Source &From, SchemaNode &Out) {
  describe(Out, "+s", "", From.Fields.size());
  SchemaNode **Child = Out.Children;
  for (const Field &Own : From.Fields) {
    bool IsText = Own.Type == ColumnType::Text;
    describe(**Child, {static_cast<char>(IsText ? ColumnType::I32 : Own.Type)},
             Own.Name, 0, IsText);
    if (IsText)
      describe(*(*Child)->Dictionary, "u", "");
    ++Child;
  }
}

static void getNext(Source &From, ArrayNode &Out) {
  Out = {};
  std::shared_ptr<Rows> Batch = From.Next();
  if (!Batch)
    return;
  share(Out, Batch, Batch->size(), {nullptr}, From.Fields.size());
  for (size_t Index = 0; Index < From.Fields.size(); ++Index) {
    const Column &Own = Batch->column(Index);
    bool IsText = From.Fields[Index].Type == ColumnType::Text;
    ArrayNode &Child = *Out.Children[Index];
    share(Child, Batch, Batch->size(), {nullptr, Own.Values.data()}, 0, IsText);
    if (IsText)
      share(*Child.Dictionary, Batch, Own.Texts.Offsets.size() - 1,
            {nullptr, Own.Texts.Offsets.data(), Own.Texts.Bytes.data()});
  }
}

template <auto Get, typename Node> static int guarded(Stream *Own, Node *Out) {
  Source &From = *static_cast<Source *>(Own->Private);
  try {
    Get(From, *Out);
    return 0;
  } catch (const std::exception &Why) {
    From.Problem = Why.what();
    return EIO;
  }
}

void *
sqtt::python::newArrowStream(Schema Fields,
                             std::function<std::shared_ptr<Rows>()> Next) {
  return new Stream{
      guarded<getSchema>, guarded<getNext>,
      [](Stream *Own) {
        return static_cast<Source *>(Own->Private)->Problem.c_str();
      },
      [](Stream *Own) {
        delete static_cast<Source *>(Own->Private);
        Own->Release = nullptr;
      },
      new Source{std::move(Fields), std::move(Next), ""}};
}

void sqtt::python::deleteArrowStream(void *Given) noexcept {
  auto *Own = static_cast<Stream *>(Given);
  if (Own->Release)
    Own->Release(Own);
  delete Own;
}
