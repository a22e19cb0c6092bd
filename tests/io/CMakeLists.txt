add_catch_tests(io . rsakit_everyday)
