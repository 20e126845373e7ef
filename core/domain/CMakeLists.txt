kernelcast_library(domain
    SOURCES
        columns.cpp
        conditions.cpp
        evaluation.cpp
        gpu_names.cpp
        kernel_names.cpp
        launch.cpp
        launch_plan.cpp
        measurement.cpp
        params.cpp
        prediction.cpp
        tensor_work.cpp
        trace.cpp
        units.cpp
        work.cpp
    USES base
)
