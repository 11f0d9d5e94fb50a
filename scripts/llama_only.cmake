# llama-cpp-python forces this option on in CMake's cache, and never loads the library. A plain variable outranks that.
set(LLAMA_BUILD_COMMON OFF)
