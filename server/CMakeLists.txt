find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
find_package(FastFloat CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)

# One library a folder. Each may include only those before it.
foreach(folder base privacy table query mechanism store access guard admin competition rpc web daemon)
  add_subdirectory(${folder})
endforeach()
