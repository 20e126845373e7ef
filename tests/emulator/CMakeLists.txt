kernelcast_test(runtime)
add_dependencies(emulator_runtime_test kernelcast-emulator)

# cuda_program(NAME SOURCES ... FLAGS ...) builds one of the programs that check themselves.
function(cuda_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;FLAGS")
    list(TRANSFORM arg_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
    add_custom_command(OUTPUT ${name}
        COMMAND ${KERNELCAST_NVCC} -std=c++17 -I${PROJECT_SOURCE_DIR} ${arg_FLAGS} -o ${name} ${arg_SOURCES}
        DEPENDS ${arg_SOURCES} check.cuh
        VERBATIM)
    target_sources(emulator_runtime_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name})
endfunction()

cuda_program(calls SOURCES calls.cu FLAGS -cudart=shared -arch=compute_80)
cuda_program(algorithms SOURCES algorithms.cu FLAGS -cudart=shared -arch=compute_80 --no-compress)
cuda_program(linked SOURCES linked.cu linked_part.cu
    FLAGS -cudart=shared -arch=compute_90 -rdc=true --default-stream=per-thread)
# In the preset "asan" the other programs leave the emulator's heap unchecked, as they bring the C library's malloc.
cuda_program(sanitized SOURCES calls.cu FLAGS -cudart=shared -arch=compute_80 -Xcompiler=-fsanitize=address)
cuda_program(static_runtime SOURCES idle.cu FLAGS -cudart=static -arch=compute_80)
cuda_program(machine_code SOURCES idle.cu FLAGS -cudart=shared -gencode=arch=compute_80,code=sm_80)
