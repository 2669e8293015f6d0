// Documents in one string, to be kept while they are written or sent from a task. Each is
//
//   fixed32 size, vector     first, so that its floats are aligned
//   label, id, author, text and fields, as strings
//   fixed64                  its file's hash
//   byte, byte               whether it is anonymous, and partial
//   zeros                    up to a multiple of four bytes
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "indexer/input/formats/document.h"
#include "indexer/new_document.h"

namespace nearkin::server {

inline void AppendToBatch(const NewDocument& document, std::string& batch) {
  PutFixed<uint32_t>(batch, document.vector.size());
  batch += document.vector;
  for (const std::string_view part :
       {document.label, document.id, document.author, document.text, document.fields}) {
    PutString(batch, part);
  }
  PutFixed<uint64_t>(batch, document.file_hash);
  PutFixed<uint8_t>(batch, document.anonymous);
  PutFixed<uint8_t>(batch, document.partial | document.shows_more << 1);
  batch.append(-batch.size() % sizeof(float), '\0');
}

// For a client's record. One that is laid out as GET gives it, with nothing beside `fields` but a
// `label`, gets those fields and that label.
void AppendSent(const Document& document, std::string& batch);

// Views of `batch`.
inline std::vector<NewDocument> DocumentsOf(std::string_view batch) {
  std::vector<NewDocument> documents;
  for (ByteReader reader(batch); !reader.done();) {
    NewDocument& document = documents.emplace_back();
    document.vector = reader.Bytes(reader.Fixed<uint32_t>());
    for (std::string_view* part :
         {&document.label, &document.id, &document.author, &document.text, &document.fields}) {
      *part = reader.String();
    }
    document.file_hash = reader.Fixed<uint64_t>();
    document.anonymous = reader.Fixed<uint8_t>() != 0;
    const auto flags = reader.Fixed<uint8_t>();
    document.partial = (flags & 1) != 0;
    document.shows_more = (flags & 2) != 0;
    reader.Bytes(reader.rest().size() % sizeof(float));
  }
  return documents;
}

}  // namespace nearkin::server
