find_package(rapidcheck REQUIRED)

set(KERNELCAST_REFERENCE_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
    "Public data sets and profiler files. Tests that read them skip when it is absent")

add_library(kc_test_support STATIC support/json.cpp support/support.cpp)
target_include_directories(kc_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(kc_test_support PUBLIC Qt6::Test rapidcheck fmt::fmt nlohmann_json::nlohmann_json)
if(Qt6_VERSION VERSION_GREATER_EQUAL 6.8)
    target_compile_options(kc_test_support INTERFACE -Wno-conversion) # which the QTRY macros set off
endif()

set(test_environment
    KERNELCAST_BINARY=$<TARGET_FILE:kernelcast>
    KERNELCAST_COMPANIONS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    KERNELCAST_SOURCE_DIR=${PROJECT_SOURCE_DIR}
    KERNELCAST_REFERENCE_DIR=${KERNELCAST_REFERENCE_DIR}
    QT_QPA_PLATFORM=offscreen
    XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache
    TSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/support/tsan.supp
    "RC_PARAMS=seed=1")

# kernelcast_test(NAME LIBRARIES...) builds NAME_test.cpp of the current folder, a Qt Test class with its own main.
function(kernelcast_test name)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
    set(target ${folder}_${name}_test)
    add_executable(${target} ${name}_test.cpp)
    set_target_properties(${target} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_compile_options(${target} PRIVATE -O0) # halves the time to build a test
    target_link_libraries(${target} PRIVATE kc_test_support ${ARGN})
    add_test(NAME ${folder}/${name} COMMAND ${target})
    set_tests_properties(${folder}/${name} PROPERTIES ENVIRONMENT "${test_environment}")
endfunction()

add_test(NAME layers COMMAND bash tests/layers.sh WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

add_test(NAME accuracy/study COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/accuracy.sh study-new-gpu study-new-size study-new-kernel)
set_tests_properties(accuracy/study PROPERTIES ENVIRONMENT "${test_environment}" SKIP_RETURN_CODE 77)
foreach(task hecbench-new-gpu hecbench-new-kernel hecbench-bare-times neusight-new-gpu operators-new-shape gemm-bf16-new-architecture
        gemm-fp8-new-architecture attention-new-architecture networks)
    add_test(NAME accuracy/${task} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/accuracy.sh ${task})
    set_tests_properties(accuracy/${task} PROPERTIES ENVIRONMENT "${test_environment}" SKIP_RETURN_CODE 77)
endforeach()

add_subdirectory(domain)
add_subdirectory(hardware)
add_subdirectory(formats)
add_subdirectory(store)
add_subdirectory(models)
add_subdirectory(operators)
add_subdirectory(analysis)
add_subdirectory(jobs)
add_subdirectory(present)
add_subdirectory(fuzz)
add_subdirectory(ptx)
add_subdirectory(suite)
add_subdirectory(widgets)
if(KERNELCAST_CUDA_INCLUDE_DIR)
    add_subdirectory(standin)
    add_subdirectory(runner)
endif()
if(TARGET kernelcast-tracer)
    add_subdirectory(standin/cupti)
    add_subdirectory(live)
endif()
if(TARGET kernelcast-emulator)
    add_subdirectory(emulate)
    add_subdirectory(emulator)
endif()
add_subdirectory(advice)
add_subdirectory(release)
add_subdirectory(benchmarks)
