holdout_library(base
  SOURCES crypto.cc wording.cc
  PUBLIC absl::status absl::statusor absl::str_format absl::strings absl::synchronization
  PRIVATE PkgConfig::sodium ICU::uc)
