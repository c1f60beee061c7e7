holdout_library(table
  SOURCES cells.cc column_survey.cc encoding.cc ids.cc join.cc json_records.cc json_sheet.cc narrow_column.cc typed_sheet.cc
          layout.cc other_formats.cc reader.cc records.cc rows.cc schema.cc table.cc text.cc unpack.cc
  PUBLIC holdout_system absl::flat_hash_map absl::flat_hash_set
  PRIVATE FastFloat::fast_float ICU::i18n ICU::uc LibArchive::LibArchive simdjson::simdjson ZLIB::ZLIB)
