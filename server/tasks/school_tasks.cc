#include "server/tasks/school_tasks.h"

namespace nearkin::server {

void SchoolFile::AppendTo(std::string& out) const {
  for (const std::string* part : {&role, &name, &path, &problem, &sha256}) PutString(out, *part);
  PutVarint(out, author.has_value());
  if (author) PutString(out, *author);
}

SchoolFile SchoolFile::Read(ByteReader& reader) {
  SchoolFile file;
  for (std::string* part : {&file.role, &file.name, &file.path, &file.problem, &file.sha256})
    *part = reader.String();
  if (reader.Varint() != 0) file.author = reader.String();
  return file;
}

std::string AssignmentOrder::Encode() const {
  std::string out;
  PutString(out, label);
  for (const bool on : {own_work, folder_per_student, meaning, roster_is_borrowed})
    PutVarint(out, on);
  for (const SchoolFile& file : files) file.AppendTo(out);
  return out;
}

AssignmentOrder AssignmentOrder::Decode(std::string_view bytes) {
  ByteReader reader(bytes);
  AssignmentOrder order = {.label = std::string(reader.String())};
  for (bool* on :
       {&order.own_work, &order.folder_per_student, &order.meaning, &order.roster_is_borrowed})
    *on = reader.Varint() != 0;
  while (!reader.done()) order.files.push_back(SchoolFile::Read(reader));
  return order;
}

}  // namespace nearkin::server
