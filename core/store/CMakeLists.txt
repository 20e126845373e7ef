kernelcast_library(store
    SOURCES
        database.cpp
        evaluations.cpp
        findings.cpp
        gpus.cpp
        imports.cpp
        kernel_texts.cpp
        kernels.cpp
        measurement_rows.cpp
        measurements.cpp
        migration.cpp
        models.cpp
        operator_programs.cpp
        prices.cpp
        programs.cpp
        resources.cpp
        run_index.cpp
        runs.cpp
        schema.cpp
        statement.cpp
        timelines.cpp
        traces.cpp
        workspace.cpp
    USES domain
    LINKS PkgConfig::GLib SQLite::SQLite3 ZLIB::ZLIB)
