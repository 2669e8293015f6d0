// Documents in one string, to be kept while they are written or sent from a task. Each is its
// label, id, author, text, fields and vector as strings, its file's hash as a fixed64, and a byte
// each for whether it is anonymous and partial.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "indexer/new_document.h"

namespace nearkin::server {

inline void AppendToBatch(const NewDocument& document, std::string& batch) {
  for (const std::string_view part : {document.label, document.id, document.author, document.text,
                                      document.fields, document.vector}) {
    PutString(batch, part);
  }
  PutFixed<uint64_t>(batch, document.file_hash);
  PutFixed<uint8_t>(batch, document.anonymous);
  PutFixed<uint8_t>(batch, document.partial);
}

// Views of `batch`.
inline std::vector<NewDocument> DocumentsOf(std::string_view batch) {
  std::vector<NewDocument> documents;
  for (ByteReader reader(batch); !reader.done();) {
    NewDocument& document = documents.emplace_back();
    for (std::string_view* part : {&document.label, &document.id, &document.author, &document.text,
                                   &document.fields, &document.vector}) {
      *part = reader.String();
    }
    document.file_hash = reader.Fixed<uint64_t>();
    document.anonymous = reader.Fixed<uint8_t>() != 0;
    document.partial = reader.Fixed<uint8_t>() != 0;
  }
  return documents;
}

}  // namespace nearkin::server
