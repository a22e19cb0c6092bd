// Each of these prints what it finds. Unless that is rsakit, it throws a rejection that says why.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace rsakit::app {

/// Starts OpenSSL as another program would in this environment, and signs.
void print_provider_status();
/// Looks for the module among the files that a process has mapped.
void print_process_status(pid_t process);
/// Runs a command in this environment, and counts its operations and its children's.
void print_command_status(char* const argv[]);

}  // namespace rsakit::app
