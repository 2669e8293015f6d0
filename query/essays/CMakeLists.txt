nearkin_room(query/essays/align USES indexer/input LINKS ICU::uc ${Stemmer_LIBRARY})
nearkin_room(query/essays/authors USES indexer/input LINKS absl::strings ICU::uc)
nearkin_room(query/essays/meaning USES query/essays/align storage/models)
nearkin_room(query/essays/check USES query/essays/meaning query/essays/authors query/search
  LINKS ICU::uc PkgConfig::Nettle)
nearkin_room(query/essays/review USES query/essays/check)
nearkin_room(query/essays/stored USES query/essays/check)
nearkin_room(query/essays/overview USES query/essays/check query/corpus/profile
  LINKS absl::strings ICU::uc)
nearkin_room(query/essays/erasure USES query/essays/overview query/essays/review
  LINKS absl::strings)
