#include "client/cli/analyst_file.h"

#include <nlohmann/json.hpp>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <cmath>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"
#include "server/base/status.h"

namespace holdout::cli {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

template <typename... Parts>
absl::Status Wrong(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

absl::Status Expected(const std::string& place, absl::string_view what,
                      const nlohmann::json& value) {
  return BadValue(place, what,
                  Shortened(value.is_string() ? value.get<std::string>() : value.dump(), 40));
}

absl::Status ReadMessage(const nlohmann::json& value, const std::string& place, Message& message);

// Sets a field, or adds to a repeated one.
absl::Status ReadValue(const nlohmann::json& value, const std::string& place,
                       const FieldDescriptor& field, Message& message) {
  const auto& reflection = *message.GetReflection();
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return ReadMessage(value, place,
                         field.is_repeated() ? *reflection.AddMessage(&message, &field)
                                             : *reflection.MutableMessage(&message, &field));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      if (!value.is_number()) return Expected(place, "a number", value);
      field.is_repeated() ? reflection.AddDouble(&message, &field, value)
                          : reflection.SetDouble(&message, &field, value);
      return absl::OkStatus();
    case FieldDescriptor::CPPTYPE_INT64:
      if (!value.is_number() || std::fmod(value.get<double>(), 1) != 0 ||
          std::abs(value.get<double>()) > 0x1p53) {
        return Expected(place, "a whole number", value);
      }
      reflection.SetInt64(&message, &field, value);
      return absl::OkStatus();
    case FieldDescriptor::CPPTYPE_ENUM: {
      if (!value.is_string()) return Expected(place, Choices(*field.enum_type()), value);
      const absl::StatusOr<int> number = ParseChoice(place, *field.enum_type(), value);
      if (number.ok()) reflection.SetEnumValue(&message, &field, *number);
      return number.status();
    }
    default:
      if (!value.is_string()) return Expected(place, "text in quotes", value);
      reflection.SetString(&message, &field, value);
      return absl::OkStatus();
  }
}

absl::Status ReadField(const nlohmann::json& value, const std::string& place,
                       const FieldDescriptor& field, Message& message) {
  if (!field.is_repeated() || !value.is_array()) return ReadValue(value, place, field, message);
  absl::Status status;
  for (size_t i = 0; status.ok() && i < value.size(); ++i) {
    status = ReadValue(value[i], absl::StrCat(place, "[", i, "]"), field, message);
  }
  return status;
}

absl::Status ReadRange(const nlohmann::json& value, const std::string& place, Message& range) {
  if (value.is_string()) {
    const absl::StatusOr<Expression::Range> ends = ParseRange(value);
    if (ends.ok()) return ReadMessage({{"low", ends->low}, {"high", ends->high}}, place, range);
  } else if (value.is_array() && value.size() == 2) {
    return ReadMessage({{"low", value[0]}, {"high", value[1]}}, place, range);
  }
  return Expected(place, "two numbers, as in [0, 100]", value);
}

absl::Status ReadMessage(const nlohmann::json& value, const std::string& place, Message& message) {
  const google::protobuf::Descriptor* type = message.GetDescriptor();
  if (!value.is_object()) {
    if (type == v1::Range::descriptor()) return ReadRange(value, place, message);
    const bool one_part = type == v1::Expression::descriptor() || type->field_count() == 1;
    return one_part ? ReadField(value, place, *type->field(0), message)
                    : Expected(place, "an object in { }", value);
  }
  for (const auto& item : value.items()) {
    const FieldDescriptor* field = type->FindFieldByName(item.key());
    if (field == nullptr) {
      std::vector<std::string> names(type->field_count());
      for (int i = 0; i < type->field_count(); ++i) names[i] = type->field(i)->name();
      return Wrong(place, " has no part `", Shortened(item.key(), 64), "`. Its parts are ",
                   absl::StrJoin(names, ", "), ".");
    }
    if (item.value().is_null()) continue;
    const auto* choice = field->real_containing_oneof();
    if (choice != nullptr && message.GetReflection()->HasOneof(message, choice)) {
      return Wrong(place, " has a `system` or a `regression`, not both.");
    }
    RETURN_IF_ERROR(ReadField(item.value(), absl::StrCat(place, ".", item.key()), *field, message));
  }
  return absl::OkStatus();
}

// Windows tools write UTF-16 with a byte-order mark. The parser itself skips that of UTF-8.
std::string AsUtf8(const std::string& bytes) {
  UErrorCode error = U_ZERO_ERROR;
  const auto size = static_cast<int32_t>(bytes.size());
  const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, nullptr, &error);
  if (encoding == nullptr || absl::string_view(encoding) == "UTF-8") return bytes;
  std::string text;
  return icu::UnicodeString(bytes.data(), size, encoding).toUTF8String(text);
}

// The library would keep the last of two parts with one name, and recurse without limit.
absl::StatusOr<nlohmann::json> ParseJson(const std::string& text) {
  using Event = nlohmann::json::parse_event_t;
  std::vector<std::set<std::string>> open;
  absl::Status status;
  const auto watch = [&](int depth, Event event, const nlohmann::json& parsed) {
    if (depth > 20) status.Update(Wrong("it is nested too deeply to be an analyst."));
    if (!status.ok()) return false;
    if (event == Event::object_start) open.emplace_back();
    if (event == Event::object_end) open.pop_back();
    if (event == Event::key && !open.back().insert(parsed).second) {
      status = Wrong("`", Shortened(parsed.get<std::string>(), 64), "` is given twice.");
    }
    return true;
  };
  try {
    nlohmann::json value =
        nlohmann::json::parse(text, watch, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    if (!status.ok()) return status;
    return value;
  } catch (const nlohmann::json::exception& error) {
    const absl::string_view message = error.what();
    return Wrong("it is not JSON: ", Shortened(message.substr(message.find(' ') + 1), 300));
  }
}

}  // namespace

absl::StatusOr<v1::HostedAnalyst> ReadAnalystFile(const std::string& path) {
  constexpr int64_t kMaxBytes = 20'000'000;
  const absl::StatusOr<File> file = File::Open(path);
  if (file.ok() && file->size() > kMaxBytes)
    return Wrong(path, " is too large to be an analyst. A table goes after --with.");
  ASSIGN_OR_RETURN(const std::string bytes, file.ok() ? file->Read(0, kMaxBytes) : file.status());
  const absl::StatusOr<nlohmann::json> value = ParseJson(AsUtf8(bytes));
  v1::HostedAnalyst analyst;
  const absl::Status status = value.ok() ? ReadMessage(*value, "analyst", analyst) : value.status();
  if (!status.ok()) return Wrong(path, ": ", status.message());
  return analyst;
}

}  // namespace holdout::cli
