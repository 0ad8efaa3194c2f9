muster_library(common_neural learner.c matrix.c perceptron.c)
target_link_libraries(common_neural PUBLIC common)
# These let the loops be vectorised, and change no result.
target_compile_options(common_neural PRIVATE -O3 -fno-math-errno -fno-trapping-math)
