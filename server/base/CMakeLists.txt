holdout_library(base
  SOURCES wording.cc
  PUBLIC absl::status absl::statusor absl::str_format absl::strings
  PRIVATE ICU::uc)

if(HOLDOUT_BUILD_SERVER)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
  holdout_library(system
    SOURCES crypto.cc thread_pool.cc vault.cc
    PUBLIC holdout_base absl::synchronization
    PRIVATE PkgConfig::sodium)
endif()
