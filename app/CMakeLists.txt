add_executable(kernelcast
    bench_output.cpp
    capture_output.cpp
    commands/advise/advise.cpp
    commands/advise/launch.cpp
    commands/advise/split.cpp
    commands/advise/variant.cpp
    commands/analyze.cpp
    commands/audit.cpp
    commands/bench.cpp
    commands/datasets.cpp
    commands/evaluate.cpp
    commands/export.cpp
    commands/import.cpp
    commands/list.cpp
    commands/merge.cpp
    commands/occupancy.cpp
    commands/predict.cpp
    commands/profile.cpp
    commands/remove.cpp
    commands/report.cpp
    commands/train.cpp
    console.cpp
    import_summary.cpp
    main.cpp
    measurement_json.cpp
    options.cpp
    prediction_output.cpp
    program_output.cpp
    source_options.cpp
)
set_source_files_properties(options.cpp PROPERTIES COMPILE_DEFINITIONS KERNELCAST_VERSION="${PROJECT_VERSION}")
target_link_libraries(kernelcast PRIVATE kc_jobs CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json Qt6::Core)
target_link_libraries(kernelcast PRIVATE kc_widgets)

# It starts these, so building it alone must build them too.
foreach(companion kernelcast-runner kernelcast-tracer)
    if(TARGET ${companion})
        add_dependencies(kernelcast ${companion})
    endif()
endforeach()
