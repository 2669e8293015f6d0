// nearkin-pdf: reads the PDF that is its standard input, which is a file, for nearkin. It is a
// program of its own so that it can be held to limits, and only PDFs pay for loading its libraries.
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "companions/pdf/pages.h"

int main() {
  struct stat file = {};
  fstat(STDIN_FILENO, &file);
  const auto size = static_cast<size_t>(file.st_size);
  const void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
  if (bytes == MAP_FAILED) {
    std::perror("cannot read the standard input as a file");
    return 1;
  }
  const nearkin::PdfFile pdf({static_cast<const char*>(bytes), size});
  const std::string pages = nearkin::ConvertPdf(pdf);
  const bool written = std::fwrite(pages.data(), 1, pages.size(), stdout) == pages.size();
  // Nothing needs putting away, and the libraries take a while over it.
  _exit(written && std::fflush(stdout) == 0 ? 0 : 1);
}
