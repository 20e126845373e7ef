kernelcast_library(base
    SOURCES
        minifloat.cpp
        parallel.cpp
        progress.cpp
        text.cpp
)
