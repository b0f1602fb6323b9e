"""What the kernels need from the compiler and the CPU."""
