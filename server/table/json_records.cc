#include "server/table/json_records.h"

#include <simdjson.h>

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "server/base/status.h"
#include "server/base/wording.h"

namespace holdout {
namespace {

namespace ondemand = simdjson::ondemand;

constexpr int kMaxJsonDepth = 200;

absl::string_view AsView(std::string_view text) { return {text.data(), text.size()}; }

// By a value's first token.
JsonType TypeOf(absl::string_view token) {
  if (absl::StartsWith(token, "{")) return JsonType::kObject;
  if (absl::StartsWith(token, "[")) return JsonType::kList;
  if (absl::StartsWith(token, "\"")) return JsonType::kString;
  if (token == "true" || token == "false") return JsonType::kBoolean;
  return token == "null" ? JsonType::kNull : JsonType::kNumber;
}

// Throws simdjson's error, with `path` left at the field that caused it.
absl::Status VisitFields(ondemand::object object, std::string& path, JsonFields::Wanted wanted,
                         JsonFields::Visit visit) {
  const size_t prefix = path.size();
  for (ondemand::field field : object) {
    path.resize(prefix);
    path += std::string_view(field.unescaped_key());
    ondemand::value& value = field.value();
    const absl::string_view token = absl::StripAsciiWhitespace(AsView(value.raw_json_token()));
    const JsonType type = TypeOf(token);
    if (!wanted(path, type)) continue;
    if (type == JsonType::kObject) {
      RETURN_IF_ERROR(VisitFields(value.get_object(), path += '.', wanted, visit));
    } else if (type == JsonType::kList) {
      const std::string_view list = value.get_array().value().raw_json();
      RETURN_IF_ERROR(visit(path, type, AsView(list.substr(0, list.rfind(']') + 1))));
    } else if (type == JsonType::kString) {
      RETURN_IF_ERROR(visit(path, type, AsView(value.get_string().value())));
    } else if (double number = 0;
               type != JsonType::kNumber ||
               (value.type() == ondemand::json_type::number && absl::SimpleAtod(token, &number))) {
      RETURN_IF_ERROR(visit(path, type, token));
    } else {
      throw simdjson::simdjson_error(simdjson::INCORRECT_TYPE);
    }
  }
  return absl::OkStatus();
}

}  // namespace

bool StartsLikeJson(absl::string_view text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  if (absl::ConsumePrefix(&text, "[")) text = absl::StripLeadingAsciiWhitespace(text);
  return absl::ConsumePrefix(&text, "{") &&
         absl::StartsWith(absl::StripLeadingAsciiWhitespace(text), "\"");
}

absl::Status JsonSplitter::Object::Give(const Visit& visit, const std::string& list) {
  for (const size_t at : words) {
    if (text.compare(at, 3, "NaN") == 0) text.replace(at, 3, "\"\" ");
    if (text.compare(at, 8, "Infinity") == 0) text.replace(at, 8, "1e999   ");
  }
  absl::Status status = visit(text, line, list);
  text.clear();
  words.clear();
  return status;
}

// Null for what is dropped.
JsonSplitter::Object* JsonSplitter::Current() {
  if (list_.empty()) return &record_;
  return depth_ > list_depth_ ? &item_ : nullptr;
}

// Of the one that starts here, at one of the two highest levels.
std::string JsonSplitter::PathOfValue() const {
  const auto key = [&](size_t start) {
    return record_.text.substr(start, std::min<size_t>(record_.text.find('"', start) - start, 100));
  };
  return depth_ == 1 ? key(keys_[0]) : absl::StrCat(key(keys_[0]), ".", key(keys_[1]));
}

absl::Status JsonSplitter::Add(absl::string_view text) {
  for (size_t at = 0; at < text.size();) {
    if (!in_string_) {
      const char byte = text[at++];
      RETURN_IF_ERROR(depth_ == 0 ? BetweenRecords(byte) : OutsideStrings(byte));
      line_ += byte == '\n' ? 1 : 0;
      continue;
    }
    const size_t first = at;
    for (; in_string_ && at < text.size(); ++at) {
      if (text[at] == '\n')
        return Invalid("line %d ends inside a string, so it is not JSON.", line_);
      in_string_ = escaped_ || text[at] != '"';
      escaped_ = !escaped_ && text[at] == '\\';
    }
    if (Object* object = Current()) object->text.append(text.data() + first, at - first);
  }
  for (const Object* object : {&record_, &item_}) {
    if (object->text.size() > max_bytes_)
      return Invalid("the object on line %d is longer than the limit of %d bytes.", object->line,
                     max_bytes_);
  }
  return absl::OkStatus();
}

absl::Status JsonSplitter::BetweenRecords(char byte) {
  if (byte == '{') {
    record_.text += byte;
    record_.line = line_;
    depth_ = 1;
    keys_ = {};
  } else if (byte == (in_array_ ? ']' : '[')) {
    in_array_ = !in_array_;
    had_array_ = true;
  } else if (byte != ',' && !absl::ascii_isspace(byte)) {
    return Invalid("line %d has something other than a JSON object, which each row must be.",
                   line_);
  }
  return absl::OkStatus();
}

absl::Status JsonSplitter::OutsideStrings(char byte) {
  const bool high = list_.empty() && depth_ <= 2;
  if (high && byte == '"') keys_[depth_ - 1] = record_.text.size() + 1;
  const bool opens_a_list =
      high && byte == '[' && !lists_.empty() && absl::c_linear_search(lists_, PathOfValue());
  std::string list = opens_a_list ? PathOfValue() : "";
  if (depth_ == list_depth_ && (byte == ']' || byte == '}')) list_.clear();
  if ((byte == '{' || byte == '[') && ++depth_ > kMaxJsonDepth)
    return Invalid("the object on line %d is nested more than %d deep.", record_.line,
                   kMaxJsonDepth);
  if (Object* object = Current()) {
    if (object->text.empty()) object->line = line_;
    if (byte == 'N' || byte == 'I') object->words.push_back(object->text.size());
    object->text += byte;
  }
  in_string_ = byte == '"';
  if (opens_a_list) {
    list_ = std::move(list);
    list_depth_ = depth_;
  }
  if (byte != '}' && byte != ']') return absl::OkStatus();
  if (--depth_ == 0) return record_.Give(visit_, "");
  if (list_.empty() || depth_ > list_depth_) return absl::OkStatus();
  if (byte == '}') return item_.Give(visit_, list_);
  item_ = {};
  return absl::OkStatus();
}

absl::Status JsonSplitter::AddAll(std::string text, TextDecoder* decoder) {
  RETURN_IF_ERROR(Add(text));
  while (decoder != nullptr && !decoder->done()) {
    text.clear();
    RETURN_IF_ERROR(decoder->Append(size_t{1} << 20, line_, text));
    RETURN_IF_ERROR(Add(text));
  }
  if (depth_ > 0)
    return Invalid("the object on line %d never ends. Is the file cut short?", record_.line);
  return in_array_ ? Invalid("its list never ends. Is the file cut short?") : absl::OkStatus();
}

struct JsonFields::Parser : ondemand::parser {};

JsonFields::JsonFields() : parser_(std::make_unique<Parser>()) {}
JsonFields::~JsonFields() = default;

absl::Status JsonFields::ForEach(std::string& object, int64_t line, JsonFields::Wanted wanted,
                                 Visit visit) {
  std::string path;
  const size_t size = object.size();
  object.append(simdjson::SIMDJSON_PADDING, ' ');
  absl::Status status;
  try {
    ondemand::document document = parser_->iterate(object.data(), size, object.size());
    status = VisitFields(document.get_object(), path, wanted, visit);
  } catch (const simdjson::simdjson_error&) {
    status = Invalid("the object on line %d is not valid JSON%s.", line,
                     path.empty() ? "" : ", at or after the key " + Backquoted(path));
  }
  object.resize(size);
  return status;
}

}  // namespace holdout
