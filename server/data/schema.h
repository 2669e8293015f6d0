// The tables of server.db. A database's user_version is the number of these scripts that it has
// run. Never change one that has been released: add another.
#pragma once

namespace nearkin::server {

// Times are UTC, as "2026-03-01T09:30:00Z". Ids are never given twice.
inline constexpr const char* kMigrations[] = {
    R"sql(
      CREATE TABLE users (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL COLLATE NOCASE UNIQUE,
        administrator INTEGER NOT NULL,
        password_hash TEXT,  -- Argon2id. Without one, the user cannot sign in.
        created TEXT NOT NULL
      ) STRICT;

      CREATE TABLE tokens (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        user INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
        hash TEXT NOT NULL UNIQUE,  -- BLAKE2b-256 of the token, in hex.
        note TEXT NOT NULL,
        read_only INTEGER NOT NULL,
        session INTEGER NOT NULL,  -- It came from signing in, and goes with the password.
        created TEXT NOT NULL,
        expires TEXT
      ) STRICT;
      CREATE INDEX tokens_by_user ON tokens (user);

      CREATE TABLE jobs (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL UNIQUE,  -- Random. It names the job's folder.
        user INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
        kind TEXT NOT NULL,
        options TEXT NOT NULL,  -- JSON.
        index_name TEXT NOT NULL,
        state TEXT NOT NULL,  -- queued, running, done, failed or cancelled.
        attempts INTEGER NOT NULL DEFAULT 0,
        error TEXT,
        notes TEXT NOT NULL DEFAULT '[]',  -- JSON, as is the next.
        problems TEXT NOT NULL DEFAULT '[]',
        created TEXT NOT NULL,
        finished TEXT
      ) STRICT;
      CREATE INDEX jobs_by_user ON jobs (user);
    )sql",
};

}  // namespace nearkin::server
