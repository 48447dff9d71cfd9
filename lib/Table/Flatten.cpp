//===- Flatten.cpp - A nested list as a table of scalars ------------------===//

#include "sqtt/Table/Table.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

static bool isFlattened(const FieldSchema &Child) {
  return !Child.IsInternal &&
         (Child.Type != FieldType::List || Child.FlattensToFirst);
}

/// Adds a column for each scalar in \p Nested.
static void addColumns(const FieldSchema &Nested, const std::string &Name,
                       bool MayBeNull, FieldSchema &Flat) {
  MayBeNull |= Nested.IsNullable;
  if (Nested.Type == FieldType::List)
    return addColumns(Nested.Children[0], Name, /*MayBeNull=*/true, Flat);
  if (Nested.Type != FieldType::Record)
    return Flat.Children.push_back(
        {Name, Nested.Type, Nested.Unit, Nested.Meaning, MayBeNull});
  for (const FieldSchema &Child :
       make_filter_range(Nested.Children, isFlattened))
    addColumns(Child, Name.empty() ? Child.Name : Name + "_" + Child.Name,
               MayBeNull, Flat);
}

/// Gives each of those columns its value, and moves \p Next past them.
static void addValues(const FieldSchema &Nested, std::optional<Cell> Source,
                      Column *&Next) {
  if (Nested.Type == FieldType::List)
    return addValues(Nested.Children[0],
                     Source && !Source->empty() ? std::optional(Source->at(0))
                                                : std::nullopt,
                     Next);
  if (Nested.Type != FieldType::Record)
    return Source ? Next++->appendCopy(*Source) : Next++->appendNull();
  for (auto [Index, Child] : enumerate(Nested.Children))
    if (isFlattened(Child))
      addValues(Child, Source ? std::optional(Source->at(Index)) : std::nullopt,
                Next);
}

static const FieldSchema &elementOf(const FieldSchema &Nested) {
  // No schema is a temporary.
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter)
  return Nested.Type == FieldType::List ? Nested.Children[0] : Nested;
}

std::vector<std::string> sqtt::listPaths(const FieldSchema &Record) {
  std::vector<std::string> Paths;
  for (const FieldSchema &Child : elementOf(Record).Children) {
    if (Child.IsInternal)
      continue;
    if (Child.Type == FieldType::List)
      Paths.push_back(Child.Name);
    for (const std::string &Inner : listPaths(Child))
      Paths.push_back(Child.Name + "." + Inner);
  }
  return Paths;
}

/// Calls \p Visit with each element at \p Path, while \p ParentRows has the
/// rows of the elements that enclose it.
static void forEachElement(Cell Owner, StringRef Path,
                           SmallVectorImpl<int64_t> &ParentRows,
                           function_ref<void(Cell)> Visit) {
  if (Path.empty())
    return Visit(Owner);
  auto [Name, Rest] = Path.split('.');
  Cell Nested = Owner[Name];
  if (Nested.field().Type != FieldType::List)
    return forEachElement(Nested, Rest, ParentRows, Visit);
  for (Cell Element : Nested.items()) {
    ParentRows.push_back(Element.row());
    forEachElement(Element, Rest, ParentRows, Visit);
    ParentRows.pop_back();
  }
}

Expected<Table> sqtt::flatten(Cell Records, StringRef Path) {
  const FieldSchema &Top = elementOf(Records.field());
  std::vector<std::string> Paths = listPaths(Top);
  if (Records.field().Type == FieldType::List) {
    Paths.push_back(Records.field().Name);
    if (Path == Paths.back())
      Path = "";
  }
  if (!Path.empty() && !is_contained(Paths, Path))
    return createStringError("there is no table '" + Path + "'; there are " +
                             join(Paths, ", "));

  std::vector<Cell> Owners = Records.field().Type == FieldType::List
                                 ? Records.items()
                                 : std::vector{Records};
  // An empty table would claim that there was nothing to list.
  StringRef Outermost = Path.split('.').first;
  auto OmitsTable = [&](Cell Owner) {
    return Owner[Outermost].field().IsOmittedIfNull &&
           Owner[Outermost].isNull();
  };
  if (!Path.empty() && !Owners.empty() && all_of(Owners, OmitsTable))
    return createStringError("the other flags leave the table '" + Outermost +
                             "' out of this result");

  auto Flat = std::make_shared<FieldSchema>();
  std::vector<StringRef> Keys;
  for (const FieldSchema &Child : Top.Children)
    if (Child.IsKey && !Path.empty()) {
      Keys.push_back(Child.Name);
      addColumns(Child, Child.Name, /*MayBeNull=*/false, *Flat);
    }
  const FieldSchema *Nested = &Top;
  for (auto [Name, Rest] = Path.split('.'); !Name.empty();
       std::tie(Name, Rest) = Rest.split('.')) {
    Nested = &*find_if(
        elementOf(*Nested).Children,
        [Name = Name](const FieldSchema &Child) { return Child.Name == Name; });
    if (Nested->Type == FieldType::List && !Rest.empty())
      Flat->Children.push_back({Nested->Name + "_row", FieldType::Int64,
                                Unit::None, "The row of its parent."});
  }
  size_t Parents = Flat->Children.size() - Keys.size();
  const FieldSchema &Element = elementOf(*Nested);
  addColumns(Element, Element.Type == FieldType::Record ? "" : Nested->Name,
             /*MayBeNull=*/false, *Flat);

  Table Result(Flat);
  SmallVector<int64_t> ParentRows;
  for (Cell Record : Owners)
    forEachElement(Record, Path, ParentRows, [&](Cell Source) {
      Column *Next = Result.rows().Children.data();
      for (StringRef Key : Keys)
        Next++->appendCopy(Record[Key]);
      for (int64_t Row : ArrayRef(ParentRows).take_front(Parents))
        Next++->append(Row);
      addValues(Element, Source, Next);
      Result.rows().endRecord();
    });
  return Result;
}
