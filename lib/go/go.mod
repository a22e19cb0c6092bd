module rsakit

go 1.19
