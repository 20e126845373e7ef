kernelcast_library(base
    SOURCES
        minifloat.cpp
        parallel.cpp
        progress.cpp
        spreadsheet.cpp
        text.cpp
)
