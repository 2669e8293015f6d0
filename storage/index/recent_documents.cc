#include "storage/index/recent_documents.h"

#include <atomic>
#include <mutex>
#include <optional>
#include <string>

#include "storage/index/disk.h"
#include "storage/index/key_maker.h"

namespace nearkin {
namespace {

struct Document {
  uint64_t bytes() const { return record.size() + StoredRecord::Parse(record)->text_bytes; }

  const std::string record;
  const uint64_t id_key;
  std::atomic<bool> has_keys = false;  // Then what follows never changes.
  DocumentKeys keys;
  std::vector<uint64_t> key_storage;
  std::string phrase_storage;
};

// Gives documents their keys. Lists that share documents share this too.
class Keying {
 public:
  explicit Keying(IndexParameters parameters) : parameters_(std::move(parameters)) {}

  absl::StatusOr<const DocumentKeys*> KeysOf(Document& document) {
    if (document.has_keys) return &document.keys;
    const std::lock_guard lock(mutex_);
    if (document.has_keys) return &document.keys;
    const StoredRecord record = *StoredRecord::Parse(document.record);
    if (!tools_) tools_.emplace(Tools{KeyMaker(parameters_)});
    const std::optional<std::string_view> text = tools_->codec.Text(record);
    if (!text) return DamagedIndex("a text in the journal cannot be read");
    DocumentKeys keys = tools_->maker.Make(record, *text);
    size_t count = 0;
    for (const Table table : kTables) count += keys.keys[table].size();
    std::vector<uint64_t>& storage = document.key_storage;
    storage.reserve(count);
    for (std::span<const uint64_t>& some : keys.keys) {
      some = {storage.insert(storage.end(), some.begin(), some.end()), some.size()};
    }
    keys.phrases = document.phrase_storage = keys.phrases;
    document.keys = keys;
    document.has_keys = true;
    if (record.text_bytes > KeyMaker::kLongBytes) tools_.reset();
    return &document.keys;
  }

 private:
  struct Tools {
    KeyMaker maker;
    RecordCodec codec;
  };

  const IndexParameters parameters_;
  std::mutex mutex_;
  std::optional<Tools> tools_;
};

// A chain of postings for each bucket, latest first. The buckets never grow, since no query should
// wait for a rehash, and a journal's size is bounded.
class PostingChains {
 public:
  size_t documents() const { return documents_; }

  void AddDocument(std::span<const uint64_t> keys) {
    heads_.resize(size_t{1} << kBucketBits);
    const auto earlier = static_cast<uint32_t>(postings_.size());
    for (const uint64_t key : keys) __builtin_prefetch(&heads_[BucketOf(key)]);
    for (const uint64_t key : keys) {
      uint32_t& head = heads_[BucketOf(key)];
      uint32_t link = head;
      while (link > earlier && postings_[link - 1].key != key) link = postings_[link - 1].next;
      if (link > earlier) continue;  // The document has this key twice.
      postings_.push_back({key, documents_, head});
      head = static_cast<uint32_t>(postings_.size());
    }
    ++documents_;
  }

  void Truncate(size_t size) {
    for (; !postings_.empty() && postings_.back().document >= size; postings_.pop_back()) {
      heads_[BucketOf(postings_.back().key)] = postings_.back().next;
    }
    documents_ = std::min<size_t>(documents_, size);
  }

  void Lookup(std::span<const uint64_t> keys, size_t most, size_t size, DocumentNumber first,
              std::vector<Hit>& hits) const {
    for (const uint64_t key : keys) __builtin_prefetch(&heads_[BucketOf(key)]);
    for (const uint64_t key : keys) {
      if (const uint32_t link = heads_[BucketOf(key)]) __builtin_prefetch(&postings_[link - 1]);
    }
    for (uint32_t i = 0; i < keys.size(); ++i) {
      const size_t before = hits.size();
      for (uint32_t link = heads_[BucketOf(keys[i])]; link > 0; link = postings_[link - 1].next) {
        const Posting& posting = postings_[link - 1];
        if (posting.key == keys[i] && posting.document < size)
          hits.push_back({first + posting.document, i});
      }
      if (hits.size() - before > most) hits.resize(before);
    }
  }

 private:
  static constexpr int kBucketBits = 19;
  // A link is a posting's position plus one, or 0 at the end of a chain.
  struct Posting {
    uint64_t key;
    uint32_t document;
    uint32_t next;
  };

  static size_t BucketOf(uint64_t key) { return key >> (64 - kBucketBits); }

  std::vector<uint32_t> heads_;
  Buffer<Posting> postings_;
  uint32_t documents_ = 0;
};

}  // namespace

struct RecentDocuments::State {
  struct LockedTable {
    std::atomic<bool> used = false;
    std::mutex mutex;
    PostingChains chains;
  };

  Document& At(size_t position) {
    const std::lock_guard lock(mutex);
    return *documents[position];
  }

  // The caller holds the table's mutex.
  absl::Status Fill(Table table, size_t size) {
    for (PostingChains& chains = tables[table].chains; chains.documents() < size;) {
      Document& document = At(chains.documents());
      if (table == Table::kIds) {
        chains.AddDocument({&document.id_key, 1});
      } else {
        NK_ASSIGN_OR_RETURN(const DocumentKeys* keys, keying->KeysOf(document));
        chains.AddDocument(keys->keys[table]);
      }
    }
    return absl::OkStatus();
  }

  std::shared_ptr<Keying> keying;
  uint64_t bytes = 0;
  PerTable<LockedTable> tables;
  std::mutex mutex;  // Guards what follows.
  std::vector<std::shared_ptr<Document>> documents;
};

RecentDocuments::RecentDocuments(const IndexParameters& parameters)
    : state_(new State{std::make_shared<Keying>(parameters)}) {}

RecentDocuments::~RecentDocuments() = default;

void RecentDocuments::Add(std::string_view record) {
  const StoredRecord parsed = *StoredRecord::Parse(record);
  std::shared_ptr<Document> document(
      new Document{std::string(record), IdKey(parsed.label, parsed.id)});
  const std::lock_guard lock(state_->mutex);
  state_->bytes += state_->documents.emplace_back(std::move(document))->bytes();
}

void RecentDocuments::Truncate(size_t size) {
  for (State::LockedTable& table : state_->tables) {
    const std::lock_guard lock(table.mutex);
    table.chains.Truncate(size);
  }
  const std::lock_guard lock(state_->mutex);
  for (auto& documents = state_->documents; documents.size() > size; documents.pop_back()) {
    state_->bytes -= documents.back()->bytes();
  }
}

std::shared_ptr<RecentDocuments> RecentDocuments::From(size_t position) const {
  const auto rest = std::make_shared<RecentDocuments>(IndexParameters());
  State& state = *rest->state_;
  state.keying = state_->keying;
  for (const Table table : kTables) state.tables[table].used = state_->tables[table].used.load();
  const std::lock_guard lock(state_->mutex);
  for (const auto& document : std::span(state_->documents).subspan(position)) {
    state.bytes += state.documents.emplace_back(document)->bytes();
  }
  return rest;
}

uint64_t RecentDocuments::bytes() const { return state_->bytes; }

std::string_view RecentDocuments::Record(size_t position) const {
  return state_->At(position).record;
}

absl::StatusOr<const DocumentKeys*> RecentDocuments::Keys(size_t position) const {
  return state_->keying->KeysOf(state_->At(position));
}

absl::Status RecentDocuments::Lookup(Table table, std::span<const uint64_t> keys, size_t most,
                                     size_t size, DocumentNumber first,
                                     std::vector<Hit>& hits) const {
  State::LockedTable& locked = state_->tables[table];
  if (!locked.used) locked.used = true;
  if (size == 0) return absl::OkStatus();
  const std::lock_guard lock(locked.mutex);
  NK_RETURN_IF_ERROR(state_->Fill(table, size));
  locked.chains.Lookup(keys, most, size, first, hits);
  return absl::OkStatus();
}

absl::Status RecentDocuments::Prepare(size_t size) const {
  for (const Table table : kTables) {
    State::LockedTable& locked = state_->tables[table];
    if (!locked.used) continue;
    // One at a time, so that no query waits long for the table.
    for (size_t filled = 0; filled < size;) {
      const std::lock_guard lock(locked.mutex);
      filled = std::min(size, locked.chains.documents() + 1);
      NK_RETURN_IF_ERROR(state_->Fill(table, filled));
    }
  }
  return absl::OkStatus();
}

}  // namespace nearkin
