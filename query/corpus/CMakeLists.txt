nearkin_room(query/corpus/jobs USES indexer/output storage/scratch)
nearkin_room(query/corpus/trim USES query/corpus/jobs LINKS ICU::uc)
nearkin_room(query/corpus/dedup USES query/corpus/trim query/search indexer indexer/output
  LINKS ICU::uc)
nearkin_room(query/corpus/profile USES indexer/output LINKS ICU::uc)
nearkin_room(query/corpus/tune USES query/corpus/profile query/search)
