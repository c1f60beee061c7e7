# One library a folder. Each may include only those before it. The CLI's offline `plan` links the
# first three, which need nothing that the CLI does not.
find_package(ICU REQUIRED COMPONENTS uc)
foreach(folder base privacy policy)
  add_subdirectory(${folder})
endforeach()
if(NOT HOLDOUT_BUILD_SERVER)
  return()
endif()

find_package(FastFloat CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(LibArchive REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)
foreach(folder table query mechanism store access guard admin competition rpc web daemon)
  add_subdirectory(${folder})
endforeach()
