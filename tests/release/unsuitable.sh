#!/usr/bin/env bash
# usage: unsuitable.sh SOURCE
# An unsuitable CUDA Toolkit costs only the parts that need it, and a system that is too old is told so at once.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
declare -r source=$1 scratch cuda=$scratch/cuda
mkdir -p "$cuda/bin" "$cuda/include" "$scratch/project/kernels"
touch "$cuda/include/cudaTypedefs.h"
echo "include($source/kernels/toolkit.cmake)" >"$scratch/project/kernels/CMakeLists.txt"
cat >"$scratch/project/CMakeLists.txt" <<'TEXT'
cmake_minimum_required(VERSION 3.25)
project(Probe CXX)
add_subdirectory(kernels)
foreach(part NVCC CUDA_INCLUDE_DIR CUPTI_INCLUDE_DIR)
    if(KERNELCAST_${part})
        string(APPEND kept " ${part}")
    endif()
endforeach()
message("kept:${kept}.")
TEXT

holds() {
    [[ $(tr -s ' \n' ' ' <<<"$1") == *"$2"* ]] || {
        printf 'expected "%s" in:\n%s\n' "$2" "$1"
        exit 1
    }
}

# configured NVCC_SCRIPT CUDA_VERSION CUPTI_RECORD [OPTION] prints what CMake says of such a toolkit.
configured() {
    printf '#!/bin/sh\n%s\n' "$1" >"$cuda/bin/nvcc"
    chmod +x "$cuda/bin/nvcc"
    echo "#define CUDA_VERSION $2" >"$cuda/include/cuda.h"
    echo "struct CUpti_ActivityKernel$3 {};" >"$cuda/include/cupti_activity.h"
    CUDA_HOME=$cuda cmake -G Ninja -S "$scratch/project" -B "$scratch/build" "${4:--DKERNELCAST_CUDA=ON}" 2>&1
}

holds "$(configured true 12040 9)" 'kept: NVCC CUDA_INCLUDE_DIR CUPTI_INCLUDE_DIR.'
holds "$(configured true 12040 9 -DKERNELCAST_CUDA=OFF)" 'kept:.'
said=$(configured true 12040 8)
holds "$said" 'kept: NVCC CUDA_INCLUDE_DIR.'
holds "$said" 'leaves out the tracer'
said=$(configured true 11080 8)
holds "$said" 'kept: NVCC.'
holds "$said" 'older than CUDA 12'
said=$(configured 'echo "error: unsupported GNU version" >&2; exit 1' 12040 9)
holds "$said" 'kept:.'
holds "$said" 'unsupported GNU version'

if command -v dpkg-query >/dev/null; then
    # A copy, which could build nothing if it went on.
    cp "$source/dev" "$scratch/dev"
    printf 'ID=ubuntu\nVERSION_ID="22.04"\nPRETTY_NAME="Ubuntu 22.04.5 LTS"\n' >"$scratch/os-release"
    said=$(KERNELCAST_INSTALL=ON KERNELCAST_OS_RELEASE=$scratch/os-release "$scratch/dev" build 2>&1 || echo "status $?")
    holds "$said" 'Ubuntu 22.04.5 LTS is too old'
    holds "$said" 'docker run'
    holds "$said" 'status 1'
fi
