kernelcast_library(runner
    SOURCES
        calibration.cpp
        calibration_kernels.cpp
        checks.cpp
        context.cpp
        devices.cpp
        driver.cpp
        loaded_plan.cpp
        monitor.cpp
        shared_work.cpp
        sharing.cpp
        supervisor.cpp
        tasks.cpp
        timing.cpp
        verification.cpp
        worker.cpp
    USES cpu protocol suite
    LINKS ${CMAKE_DL_LIBS})
target_include_directories(kc_runner SYSTEM PUBLIC ${KERNELCAST_CUDA_INCLUDE_DIR})
target_compile_definitions(kc_runner PUBLIC KERNELCAST_VERSION="${PROJECT_VERSION}")

foreach(name calibration hold)
    kernelcast_ptx(${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu ${name}.ptx sm_75)
    file(RELATIVE_PATH ptx ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/${name}.ptx)
    kernelcast_embed(runner ${name}Ptx ${ptx})
endforeach()

# One file to copy: it needs no library but the C one.
add_executable(kernelcast-runner main.cpp static_fmt.cpp)
target_link_libraries(kernelcast-runner PRIVATE kc_runner)
target_link_options(kernelcast-runner PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed)
