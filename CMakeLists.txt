cmake_minimum_required(VERSION 3.25)
project(Kernelcast VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(KERNELCAST_WERROR "Treat compiler warnings as errors" OFF)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${KERNELCAST_WERROR}>:-Werror>)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Relative paths let clones in different folders share one cache.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network Widgets PrintSupport Test)
find_package(QCustomPlotQt6 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(dlib REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(simdjson REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLib REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(XGBoost REQUIRED IMPORTED_TARGET xgboost) # Debian's CMake package for it is broken

include(CTest)

# kernelcast_library(NAME SOURCES ... [USES our libraries] [LINKS outside libraries])
#
# One library for each folder. What a folder may include is in docs/architecture.md, and the test "layers" enforces it.
function(kernelcast_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LINKS")
    add_library(kc_${name} STATIC ${arg_SOURCES})
    target_include_directories(kc_${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(kc_${name} PRIVATE ${arg_LINKS} fmt::fmt)
    list(TRANSFORM arg_USES PREPEND kc_)
    target_link_libraries(kc_${name} PUBLIC ${arg_USES})
endfunction()

# kernelcast_unity(TARGET) compiles each of the target's first-level folders as one unit, for code that takes less time to
# compile than the headers that it includes. Call it once the target has its libraries.
function(kernelcast_unity target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "^[a-z][a-z0-9_/]*[.]cpp$")
    foreach(source IN LISTS sources)
        string(REGEX REPLACE "/.*|[^/]*[.]cpp$" "" folder ${source})
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP in_${folder})
    endforeach()

    # Never built. It gives each file a compile command of its own, which the linter and editors look up.
    add_library(${target}_by_file OBJECT EXCLUDE_FROM_ALL ${sources})
    target_include_directories(${target}_by_file PRIVATE ${PROJECT_SOURCE_DIR})
    get_target_property(libraries ${target} LINK_LIBRARIES)
    target_link_libraries(${target}_by_file PRIVATE ${libraries})
endfunction()

# kernelcast_embed(LIBRARY FUNCTION FILE) defines `std::string_view kc::embedded::FUNCTION()` as the bytes of FILE.
function(kernelcast_embed library function file)
    set(path ${PROJECT_SOURCE_DIR}/${file})
    set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cpp)
    configure_file(${PROJECT_SOURCE_DIR}/resources/embedded.cpp.in ${source} @ONLY)
    set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${path})
    target_sources(kc_${library} PRIVATE ${source})
endfunction()

add_subdirectory(core)
add_subdirectory(widgets)
add_subdirectory(kernels)
add_subdirectory(app)
add_subdirectory(resources)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
