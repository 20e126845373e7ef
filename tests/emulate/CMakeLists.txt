foreach(program scenes ladder)
    add_custom_command(OUTPUT ${program}
        COMMAND ${KERNELCAST_NVCC} -std=c++17 -arch=compute_80 -cudart=shared -lineinfo -o ${program}
                ${CMAKE_CURRENT_SOURCE_DIR}/${program}.cu
        DEPENDS ${program}.cu
        VERBATIM)
endforeach()
add_custom_target(emulated_programs DEPENDS scenes ladder kernelcast-emulator)

kernelcast_test(command)
kernelcast_test(ladder kc_jobs)
kernelcast_test(page kc_widgets)
add_dependencies(emulate_command_test emulated_programs)
add_dependencies(emulate_ladder_test emulated_programs)
add_dependencies(emulate_page_test emulated_programs)
# It expects a program's crash as a signal, which the preset "asan" would turn into a report.
set_property(TEST emulate/command APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=handle_segv=0)
