add_library(fuzz_targets STATIC targets.cpp)
target_link_libraries(fuzz_targets PUBLIC kc_formats kc_hardware kc_source SQLite::SQLite3)
kernelcast_test(mutation fuzz_targets)

# Every build compiles libFuzzer's entry; only the preset "fuzz" links it.
add_library(fuzz_entry OBJECT libfuzzer.cpp)
target_link_libraries(fuzz_entry PUBLIC fuzz_targets)
if(KERNELCAST_FUZZ)
    add_executable(fuzz_parsers)
    target_link_libraries(fuzz_parsers PRIVATE fuzz_entry)
    target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
endif()
