#include "query/essays/check/shared_metadata.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <map>
#include <set>

#include "query/essays/authors/person_name.h"

namespace nearkin {
namespace {

// A name with one of these words is that of an account, a computer or a program.
constexpr std::string_view kDefaultWords =
    "user users username admin administrator owner guest default author anonymous unknown unnamed "
    "named untitled unspecified none null student pupil teacher staff school college university "
    "library lab customer client home pc computer laptop desktop ipad iphone macbook android "
    "acer asus dell hp huawei lenovo msi samsung toshiba canon epson kyocera ricoh xerox scanner "
    "camscanner microsoft windows office word powerpoint libreoffice openoffice wps google adobe "
    "python docx docx4j pptxgenjs phpword poi aspose pandoc tcpdf pdf latex "
    "benutzer besitzer autor schüler unbekannt utilisateur administrateur propriétaire auteur "
    "élève étudiant usuario administrador alumno estudiante aluno utilizador cliente utente "
    "amministratore gebruiker eigenaar leerling bruger bruker användare elev käyttäjä użytkownik "
    "uczeń uživatel felhasználó kullanıcı pengguna пользователь администратор админ ученик "
    "студент автор користувач χρήστης משתמש مستخدم ผู้ใช้ 사용자 用户 微软用户 使用者 作者 ユーザー";
// python-pptx leaves this name in every file.
constexpr std::string_view kDefaultName = "steve canny";

bool IsDefault(const std::string& folded) {
  static const std::vector<std::string> kWords = NameWords(kDefaultWords);
  bool has_letters = false;
  for (std::string word : NameWords(folded)) {
    if (std::ranges::count(kWords, word) > 0) return true;
    std::erase_if(word, absl::ascii_isdigit);  // "User1", "student07".
    if (std::ranges::count(kWords, word) > 0) return true;
    has_letters |= word.size() > 1;
  }
  return !has_letters || folded == kDefaultName;
}

// A name that more have comes from a file that was handed round, or from a school's computers.
bool AreFew(size_t holders, size_t with_metadata) {
  constexpr size_t kMostHolders = 8;
  return holders == 2 || (holders > 2 && holders <= kMostHolders && 4 * holders <= with_metadata);
}

}  // namespace

std::vector<SharedMetadata> FindSharedMetadata(std::span<const PreparedSubmission> essays,
                                               std::span<const std::string> handed_out) {
  std::map<std::string, SharedMetadata> by_name;
  std::set<uint32_t> with_metadata;
  for (uint32_t i = 0; i < essays.size(); ++i) {
    for (const std::string& name : essays[i].layout.authors) {
      with_metadata.insert(essays[i].party);
      SharedMetadata& shared = by_name[FoldName(name)];
      if (shared.members.empty()) shared.author = name;
      if (shared.members.empty() || shared.members.back() != i) shared.members.push_back(i);
    }
  }
  for (const std::string& name : handed_out) by_name.erase(FoldName(name));

  std::vector<SharedMetadata> leads;
  for (auto& [name, shared] : by_name) {
    std::set<uint32_t> parties;
    for (const uint32_t member : shared.members) parties.insert(essays[member].party);
    if (AreFew(parties.size(), with_metadata.size()) && !IsDefault(name)) {
      leads.push_back(std::move(shared));
    }
  }
  std::ranges::stable_sort(leads, {}, &SharedMetadata::members);
  return leads;
}

}  // namespace nearkin
