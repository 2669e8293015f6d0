nearkin_room(query/essays/align USES indexer/input LINKS ICU::uc ${Stemmer_LIBRARY})
nearkin_room(query/essays/authors USES indexer/input LINKS absl::strings ICU::uc)
nearkin_room(query/essays/check USES query/essays/align query/essays/authors indexer
  LINKS ICU::uc PkgConfig::Nettle)
nearkin_room(query/essays/review USES query/essays/check)
nearkin_room(query/essays/overview USES query/essays/check query/corpus/profile
  LINKS absl::strings ICU::uc)
