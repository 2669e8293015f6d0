#include <unistd.h>

#include "cli/program.h"

int main(int argc, char** argv) {
  nearkin::Console console(STDOUT_FILENO, STDERR_FILENO);
  return nearkin::RunProgram({argv + 1, argv + argc}, console);
}
