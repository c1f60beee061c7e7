# One library a folder. Each may include only those before it. The CLI links this first group, to
# plan without a server and to take the scores out of a file.
find_package(FastFloat CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(simdjson CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
foreach(folder base privacy mechanism system table query metric testset wire plan)
  add_subdirectory(${folder})
endforeach()
if(NOT HOLDOUT_BUILD_SERVER)
  return()
endif()

find_package(Eigen3 CONFIG REQUIRED)  # 3.4 or later. Its config takes a version for one major alone.
find_package(OpenSSL REQUIRED)
pkg_check_modules(libpq REQUIRED IMPORTED_TARGET libpq>=14)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
find_package(spdlog CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)
foreach(folder team_guard monitor store access guard runs question session admin natural
               competition benchmark rpc web daemon)
  add_subdirectory(${folder})
endforeach()
