"""How a model runs: compiled to int8 on a CPU, or through torch on CUDA."""
