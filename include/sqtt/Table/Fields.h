//===- Fields.h - Declare a table once --------------------------*- C++ -*-===//
//
// A field is declared with its name, unit and meaning, and a getter that takes
// its value from a C++ object. The getter's return type gives the field's type,
// and whether it may be null:
//
//   Fields<Visit>("Visit")
//       .add("name", "The scope's name.", &Visit::Name)
//       .add("cycles", Unit::Cycles, "How long it took.",
//            [](const Visit &V) { return V.End - V.Begin; });
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_TABLE_FIELDS_H
#define SQTT_TABLE_FIELDS_H

#include "sqtt/Table/Table.h"
#include "llvm/ADT/STLExtras.h"
#include <functional>
#include <optional>

namespace sqtt {

/// Integers are stored as Int64, which suits arithmetic in data frames. A
/// getter returns this for one that needs all 64 bits, such as an address.
struct UInt64 {
  uint64_t Value = 0;
};

/// The context of fields that need none. Any context converts to it.
struct NoContext {
  NoContext() = default;
  template <typename T> NoContext(const T &) {}
};

/// \p Value if \p IsKnown, and otherwise null.
template <typename T> std::optional<T> valueIf(bool IsKnown, T Value) {
  return IsKnown ? std::optional(std::move(Value)) : std::nullopt;
}

/// The getter of a field that shows the row itself.
inline constexpr auto Itself = [](const auto &Row) -> const auto & {
  return Row;
};

namespace detail {
template <typename T> constexpr bool IsNullable = std::is_pointer_v<T>;
template <typename T> constexpr bool IsNullable<std::optional<T>> = true;

template <typename T>
constexpr bool IsText = std::is_convertible_v<T, llvm::StringRef>;
template <typename Range>
using Element = std::decay_t<decltype(*std::begin(std::declval<Range &>()))>;

/// Gives \p Schema the type that stores a \p T. Unless a \p T is a \p Record,
/// it is a scalar, or a nullable value or a range that leads to either.
template <typename T, typename Record>
void describe(FieldSchema &Schema, const FieldSchema *RecordSchema) {
  if constexpr (std::is_base_of_v<Record, T>) {
    Schema.RecordName = RecordSchema->RecordName;
    Schema.Children = RecordSchema->Children;
    Schema.Bases = RecordSchema->Bases;
    Schema.AsText = RecordSchema->AsText;
    Schema.IsNullable |= RecordSchema->IsNullable;
  } else if constexpr (IsText<T>) {
    Schema.Type = FieldType::Text;
  } else if constexpr (IsNullable<T>) {
    Schema.IsNullable = true;
    describe<std::decay_t<decltype(*std::declval<T>())>, Record>(Schema,
                                                                 RecordSchema);
  } else if constexpr (std::is_same_v<T, UInt64>) {
    Schema.Type = FieldType::UInt64;
  } else if constexpr (std::is_arithmetic_v<T>) {
    Schema.Type = std::is_same_v<T, bool> ? FieldType::Boolean
                  : std::is_integral_v<T> ? FieldType::Int64
                                          : FieldType::Double;
  } else {
    Schema.Type = FieldType::List;
    FieldSchema &Child = Schema.Children.emplace_back(
        FieldSchema{"", FieldType::Record, Schema.Unit, Schema.Meaning});
    describe<Element<T>, Record>(Child, RecordSchema);
    // A table's rows may be given as pointers, and are never null.
    Child.IsNullable &= Child.Type != FieldType::Record;
  }
}

template <typename Record, typename T, typename RecordAppender>
void append(const T &Value, Column &Out, const RecordAppender &AppendRecord) {
  if constexpr (std::is_base_of_v<Record, T>) {
    AppendRecord(Value, Out);
  } else if constexpr (IsText<T>) {
    llvm::StringRef Text = Value;
    Text.empty() && Out.field().IsNullable ? Out.appendNull()
                                           : Out.appendText(Text);
  } else if constexpr (IsNullable<T>) {
    Value ? append<Record>(*Value, Out, AppendRecord) : Out.appendNull();
  } else if constexpr (std::is_same_v<T, UInt64> || std::is_same_v<T, bool>) {
    Out.append(Value);
  } else if constexpr (std::is_arithmetic_v<T>) {
    Out.append<std::conditional_t<std::is_integral_v<T>, int64_t, double>>(
        Value);
  } else {
    for (const auto &Element : Value)
      append<Record>(Element, Out.Children[0], AppendRecord);
    Out.endList();
  }
}
} // namespace detail

/// The fields of a record, and how to fill them from a \p Row.
///
/// A getter is a pointer to a member, or a function of the row, or of the row
/// and the \p Context. It may return a number, a bool, text, a range for a
/// list, or an optional or a pointer for a value that may be null.
template <typename Row, typename Context = NoContext> class Fields {
public:
  /// A record that has a name is described once, however often it is used.
  explicit Fields(llvm::StringRef RecordName = "") {
    Schema.RecordName = RecordName;
  }

  /// Adds a number, or a list of numbers.
  template <typename Getter>
  Fields &add(llvm::StringRef Name, Unit Measure, llvm::StringRef Meaning,
              Getter Get) {
    detail::describe<ResultOf<Getter>, NoContext>(
        declare(Name, Measure, Meaning), nullptr);
    Appenders.push_back([Get](const Row &Source, const Context &Shared,
                              Column *&Next) {
      detail::append<NoContext>(call(Get, Source, Shared), *Next++, nullptr);
    });
    return *this;
  }

  /// Adds a value that measures nothing.
  template <typename Getter>
  Fields &add(llvm::StringRef Name, llvm::StringRef Meaning, Getter Get) {
    return add(Name, Unit::None, Meaning, Get);
  }

  /// Adds a record with the fields \p Inner, or a table if \p Get gives a
  /// range.
  template <typename InnerRow, typename InnerContext, typename Getter>
  Fields &add(llvm::StringRef Name, const Fields<InnerRow, InnerContext> &Inner,
              llvm::StringRef Meaning, Getter Get) {
    detail::describe<ResultOf<Getter>, InnerRow>(
        declare(Name, Unit::None, Meaning), &Inner.schema());
    Appenders.push_back(
        [Get, Inner](const Row &Source, const Context &Shared, Column *&Next) {
          detail::append<InnerRow>(call(Get, Source, Shared), *Next++,
                                   [&](const InnerRow &Record, Column &Out) {
                                     Inner.append(Record, Shared, Out);
                                   });
        });
    return *this;
  }

  /// Adds the fields \p Base as this record's own. If \p Get gives a pointer or
  /// an optional, it must not be null.
  template <typename BaseRow, typename BaseContext, typename Getter>
  Fields &include(const Fields<BaseRow, BaseContext> &Base, Getter Get) {
    const FieldSchema &Included = Base.schema();
    bool IsNamed = !Included.RecordName.empty();
    IsNamed ? Schema.Bases.push_back(Included)
            : llvm::append_range(Schema.Bases, Included.Bases);
    for (const FieldSchema &Child : Included.Children)
      Schema.Children.emplace_back(Child).IsInherited |= IsNamed;
    Appenders.push_back([Get, Base](const Row &Source, const Context &Shared,
                                    Column *&Next) {
      if constexpr (detail::IsNullable<ResultOf<Getter>>)
        Base.appendFields(*call(Get, Source, Shared), Shared,
                          Next); // NOLINT(bugprone-unchecked-optional-access)
      else
        Base.appendFields(call(Get, Source, Shared), Shared, Next);
    });
    return *this;
  }

  /// Makes the last field null for rows that fail \p Test, which is a getter.
  /// The field's own getter is not called for those.
  template <typename Getter> Fields &onlyIf(Getter Test) {
    Schema.Children.back().IsNullable = true;
    Appenders.back() = [Test, Append = std::move(Appenders.back())](
                           const Row &Source, const Context &Shared,
                           Column *&Next) {
      call(Test, Source, Shared) ? Append(Source, Shared, Next)
                                 : Next++->appendNull();
    };
    return *this;
  }
  /// Makes the last field, which is text, null where it is empty.
  Fields &nullIfEmpty() { return set(&FieldSchema::IsNullable); }
  /// Promises that the last field, a record that may be null, never is here.
  Fields &neverNull() { return set(&FieldSchema::IsNullable, false); }
  /// These set the flags of FieldSchema that have their names, on the last
  /// field.
  Fields &omittedIfNull() { return set(&FieldSchema::IsOmittedIfNull); }
  Fields &key() { return set(&FieldSchema::IsKey); }
  Fields &flattensToFirst() { return set(&FieldSchema::FlattensToFirst); }
  Fields &internal() { return set(&FieldSchema::IsInternal); }

  /// Makes the whole record null for rows that fail \p Test.
  Fields &nullUnless(std::function<bool(const Row &)> Test) {
    Schema.IsNullable = true;
    IsPresent = std::move(Test);
    return *this;
  }
  /// Says how text shows the whole record in one cell.
  Fields &shownAs(std::string (*AsText)(Cell)) {
    Schema.AsText = AsText;
    return *this;
  }

  const FieldSchema &schema() const { return Schema; }

  /// Adds a row to \p Out, which must have this schema.
  void append(const Row &Source, const Context &Shared, Column &Out) const {
    if (Out.field().IsNullable && IsPresent && !IsPresent(Source))
      return Out.appendNull();
    Column *Next = Out.Children.data();
    appendFields(Source, Shared, Next);
    Out.endRecord();
  }

  /// A table whose one row is \p Source.
  Table tabulate(const Row &Source, const Context &Shared = {}) const {
    Table Result(std::make_shared<FieldSchema>(Schema));
    append(Source, Shared, Result.rows());
    return Result;
  }

private:
  template <typename, typename> friend class Fields;

  template <typename Getter>
  static decltype(auto) call(const Getter &Get, const Row &Source,
                             const Context &Shared) {
    if constexpr (std::is_invocable_v<const Getter &, const Row &>)
      return std::invoke(Get, Source);
    else
      return std::invoke(Get, Source, Shared);
  }
  template <typename Getter>
  using ResultOf = llvm::remove_cvref_t<decltype(call(
      std::declval<Getter>(), std::declval<Row>(), std::declval<Context>()))>;

  FieldSchema &declare(llvm::StringRef Name, Unit Measure,
                       llvm::StringRef Meaning) {
    return Schema.Children.emplace_back(
        FieldSchema{Name.str(), FieldType::Record, Measure, Meaning.str()});
  }
  Fields &set(bool FieldSchema::*Flag, bool Value = true) {
    Schema.Children.back().*Flag = Value;
    return *this;
  }
  void appendFields(const Row &Source, const Context &Shared,
                    Column *&Next) const {
    for (const auto &Append : Appenders)
      Append(Source, Shared, Next);
  }

  FieldSchema Schema;
  /// Each fills one or more columns, and moves the pointer past them.
  std::vector<std::function<void(const Row &, const Context &, Column *&)>>
      Appenders;
  std::function<bool(const Row &)> IsPresent;
};

} // namespace sqtt

#endif // SQTT_TABLE_FIELDS_H
