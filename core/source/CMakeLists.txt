kernelcast_library(source
    SOURCES
        arguments.cpp
        cache.cpp
        compiler.cpp
        signatures.cpp
    USES ptx system
    LINKS nlohmann_json::nlohmann_json
)
