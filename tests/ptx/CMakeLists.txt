kernelcast_test(interpreter kc_ptx)
kernelcast_test(tracer kc_ptx kc_models)
kernelcast_test(styles kc_ptx)

if(KERNELCAST_NVCC)
    # From sm_100 on, nvcc has another back end, whose PTX reads differently.
    execute_process(COMMAND ${KERNELCAST_NVCC} --list-gpu-code OUTPUT_VARIABLE known)
    foreach(target sm_80 sm_120)
        if(known MATCHES ${target})
            kernelcast_ptx(${CMAKE_CURRENT_SOURCE_DIR}/styles.cu styles_${target}.ptx ${target} -lineinfo)
            target_sources(ptx_styles_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/styles_${target}.ptx)
        endif()
    endforeach()
endif()
