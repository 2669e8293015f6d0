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

    // The school. Uploads and results are rows too, so that each change and each erasure is one
    // transaction. Who did something is kept as a name, which outlasts their account.
    R"sql(
      ALTER TABLE users ADD COLUMN display_name TEXT;

      CREATE TABLE courses (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        sample INTEGER NOT NULL DEFAULT 0,  -- It has nothing to do with the archive.
        created TEXT NOT NULL
      ) STRICT;

      CREATE TABLE teachers (
        course INTEGER NOT NULL REFERENCES courses ON DELETE CASCADE,
        user INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
        PRIMARY KEY (course, user)
      ) STRICT;
      CREATE INDEX teachers_by_user ON teachers (user);

      CREATE TABLE students (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        course INTEGER NOT NULL REFERENCES courses ON DELETE CASCADE,
        name TEXT NOT NULL,
        number TEXT NOT NULL,  -- For a gradebook. Empty if it is not known.
        author TEXT NOT NULL  -- EncodeAuthor() of all that their files have told of them.
      ) STRICT;
      CREATE INDEX students_by_course ON students (course);

      CREATE TABLE assignments (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        course INTEGER NOT NULL REFERENCES courses ON DELETE CASCADE,
        name TEXT NOT NULL,
        created TEXT NOT NULL,
        archive INTEGER NOT NULL,
        own_work INTEGER NOT NULL,
        folder_per_student INTEGER NOT NULL,
        revision INTEGER NOT NULL DEFAULT 0,  -- Rises with whatever a check depends on.
        asked TEXT,  -- Since when a check has been due. Null if none is.
        asked_by TEXT NOT NULL DEFAULT '',
        attempts INTEGER NOT NULL DEFAULT 0,
        error TEXT  -- Of the last attempt.
      ) STRICT;
      CREATE INDEX assignments_by_course ON assignments (course);

      -- Archives are unpacked, and each record of a table of essays is a file.
      CREATE TABLE files (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        assignment INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
        role TEXT NOT NULL,  -- essays, template, readings, sources or roster.
        name TEXT NOT NULL,  -- Such as "class.zip/Ada_4101_assignsubmission_file/essay.docx".
        state TEXT NOT NULL,  -- current, left-out or replaced.
        paperwork INTEGER NOT NULL DEFAULT 0,  -- A course system's own file, such as a receipt.
        size INTEGER NOT NULL,
        sha256 TEXT NOT NULL,
        problem TEXT NOT NULL,  -- Why it could not be unpacked. Otherwise empty.
        added TEXT NOT NULL,
        added_by TEXT NOT NULL,
        student INTEGER REFERENCES students ON DELETE SET NULL,
        corrected INTEGER NOT NULL DEFAULT 0  -- A teacher chose `student`, or that it is null.
      ) STRICT;
      CREATE UNIQUE INDEX files_by_name ON files (assignment, role, name) WHERE state != 'replaced';
      CREATE INDEX files_by_assignment ON files (assignment);
      CREATE INDEX files_by_student ON files (student);

      CREATE TABLE contents (
        file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
        bytes BLOB NOT NULL
      ) STRICT;

      -- As the engine gave it, before any decision. Only an erasure changes it.
      CREATE TABLE results (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        assignment INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
        revision INTEGER NOT NULL,
        created TEXT NOT NULL,
        asked_by TEXT NOT NULL,
        essays INTEGER NOT NULL,
        bytes BLOB NOT NULL  -- EncodeCheck().
      ) STRICT;
      CREATE INDEX results_by_assignment ON results (assignment);

      -- The file behind each of a result's texts that has one, an archived essay too. A file cannot
      -- be deleted while a result holds its text.
      CREATE TABLE result_texts (
        result INTEGER NOT NULL REFERENCES results ON DELETE CASCADE,
        place INTEGER NOT NULL,
        file INTEGER NOT NULL REFERENCES files DEFERRABLE INITIALLY DEFERRED,
        PRIMARY KEY (result, place)
      ) STRICT, WITHOUT ROWID;
      CREATE INDEX result_texts_by_file ON result_texts (file);

      -- It holds in the assignment's results from `since` on, and before `until`. Texts are named as
      -- the stored result names them.
      CREATE TABLE decisions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        assignment INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
        essay TEXT NOT NULL,
        source TEXT NOT NULL,
        label TEXT NOT NULL,
        passage TEXT NOT NULL,
        reason TEXT NOT NULL,
        since INTEGER NOT NULL,
        made TEXT NOT NULL,
        made_by TEXT NOT NULL,
        until INTEGER,
        undone TEXT,
        undone_by TEXT
      ) STRICT;
      CREATE INDEX decisions_by_assignment ON decisions (assignment);

      -- An essay's newest row is its mark.
      CREATE TABLE marks (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
        state TEXT,  -- reviewed, follow-up or null.
        note TEXT NOT NULL,
        since INTEGER NOT NULL,  -- A result, as above.
        made TEXT NOT NULL,
        made_by TEXT NOT NULL
      ) STRICT;
      CREATE INDEX marks_by_file ON marks (file);

      -- These two sum up each assignment's newest result, with its decisions applied.
      CREATE TABLE findings (
        file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
        result INTEGER NOT NULL REFERENCES results ON DELETE CASCADE,
        place INTEGER NOT NULL,
        status TEXT NOT NULL,
        counted_words INTEGER NOT NULL,
        scored_words INTEGER NOT NULL,
        lead_words INTEGER NOT NULL,
        flags INTEGER NOT NULL
      ) STRICT;
      CREATE INDEX findings_by_result ON findings (result);

      CREATE TABLE links (
        file INTEGER NOT NULL REFERENCES findings ON DELETE CASCADE,
        other INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
        other_place INTEGER NOT NULL,
        counted_words INTEGER NOT NULL,
        PRIMARY KEY (file, other)
      ) STRICT, WITHOUT ROWID;
      CREATE INDEX links_by_other ON links (other);

      -- The assignments, erased ones too, whose part of the archive is not up to date.
      CREATE TABLE archive_work (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        assignment INTEGER NOT NULL
      ) STRICT;
    )sql",

    R"sql(
      CREATE TABLE account_links (
        hash TEXT PRIMARY KEY,  -- As a token's.
        kind TEXT NOT NULL,  -- setup, invitation or reset.
        user INTEGER UNIQUE REFERENCES users ON DELETE CASCADE,  -- Null for setup.
        expires TEXT NOT NULL
      ) STRICT;

      -- It has one row.
      CREATE TABLE school (
        site TEXT,  -- What browsers called the server at its last start, as "https://kin.example".
        retention_days INTEGER,
        last_backup TEXT,
        unswept INTEGER NOT NULL DEFAULT 0,  -- Erasures. See server/school/caretaker.h for both.
        rewrite_due INTEGER NOT NULL DEFAULT 0
      ) STRICT;
      INSERT INTO school DEFAULT VALUES;

      -- Their documents are only in the archive.
      CREATE TABLE libraries (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        documents INTEGER NOT NULL DEFAULT 0,
        error TEXT,  -- Of the last upload, as is the next.
        problems TEXT NOT NULL DEFAULT '[]'  -- JSON.
      ) STRICT;

      -- Those that are not yet in the archive.
      CREATE TABLE library_uploads (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        library INTEGER NOT NULL REFERENCES libraries ON DELETE CASCADE,
        folder TEXT NOT NULL UNIQUE,  -- Random.
        options TEXT NOT NULL,  -- JSON.
        attempts INTEGER NOT NULL DEFAULT 0
      ) STRICT;
    )sql",

    // How many of a course's assignments retention has erased, and when it last did.
    R"sql(
      ALTER TABLE courses ADD COLUMN expired INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE courses ADD COLUMN last_expired TEXT;
    )sql",
};

}  // namespace nearkin::server
