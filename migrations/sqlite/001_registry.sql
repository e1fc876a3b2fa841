-- +goose Up

-- The same tables as on Postgres, with JSON and times as text.

-- One row: the registry-wide settings, and the counter that orders the change log.
CREATE TABLE registry (
    singleton     boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    last_change   bigint NOT NULL DEFAULT 0,
    compatibility text NOT NULL DEFAULT '',
    mode          text NOT NULL DEFAULT '',
    normalize     boolean
);
INSERT INTO registry DEFAULT VALUES;

CREATE TABLE sources (
    name          text PRIMARY KEY,
    deleted       boolean NOT NULL DEFAULT true,
    last_version  integer NOT NULL DEFAULT 0, -- the highest number ever given
    description   text NOT NULL DEFAULT '',
    owner         text NOT NULL DEFAULT '',
    tags          text NOT NULL DEFAULT 'null',
    comments      text NOT NULL DEFAULT 'null',
    compatibility text NOT NULL DEFAULT '', -- empty: the registry's
    mode          text NOT NULL DEFAULT '',
    normalize     boolean,
    strict        boolean NOT NULL DEFAULT false,
    evolution     text NOT NULL DEFAULT '',
    read_options  text NOT NULL DEFAULT '{}',
    label_terms   text NOT NULL DEFAULT '', -- for search: lower case, one a line
    field_terms   text NOT NULL DEFAULT '',
    created_at    timestamp NOT NULL,
    updated_at    timestamp NOT NULL,
    last_seen_at  timestamp 
);

-- Rows are never deleted, so an id is never given twice.
CREATE TABLE schemas (
    id          integer PRIMARY KEY,
    sha256      text NOT NULL,
    duplicate   boolean NOT NULL DEFAULT false, -- an import brought a second id for one schema
    fingerprint text NOT NULL,
    text        text NOT NULL,
    refers_to   text NOT NULL
);
CREATE UNIQUE INDEX schemas_by_sha256 ON schemas (sha256, (CASE WHEN duplicate THEN id ELSE 0 END));

CREATE TABLE schema_references (
    source    text NOT NULL,
    version   integer NOT NULL,
    schema_id integer NOT NULL REFERENCES schemas,
    PRIMARY KEY (source, version, schema_id)
);

CREATE TABLE versions (
    source     text NOT NULL REFERENCES sources,
    number     integer NOT NULL,
    schema_id  integer NOT NULL REFERENCES schemas,
    deleted    boolean NOT NULL DEFAULT false,
    created_at timestamp NOT NULL,
    created_by text NOT NULL,
    absences   text NOT NULL, -- the fields that were absent when it was made
    PRIMARY KEY (source, number)
);
CREATE INDEX versions_by_schema ON versions (schema_id, source);

CREATE TABLE observed_fields (
    source            text NOT NULL REFERENCES sources,
    path_sha256       text NOT NULL, -- a path may be too long for an index
    path              text NOT NULL,
    position          integer NOT NULL,
    always_present    boolean NOT NULL,
    always_filled     boolean NOT NULL,
    absent            boolean NOT NULL,
    gone              boolean NOT NULL,
    likely_renamed_to text NOT NULL,
    PRIMARY KEY (source, path_sha256)
);
CREATE INDEX observed_fields_absent ON observed_fields (source) WHERE absent AND NOT gone;

CREATE TABLE samples (
    source      text NOT NULL REFERENCES sources,
    number      bigint NOT NULL,
    name        text NOT NULL,
    sha256      text NOT NULL,
    byte_count  bigint NOT NULL,
    row_count   bigint NOT NULL,
    partial     boolean NOT NULL,
    warnings    text NOT NULL,
    version     integer NOT NULL,
    created     boolean NOT NULL, -- it made that version
    received_at timestamp NOT NULL,
    received_by text NOT NULL,
    PRIMARY KEY (source, number)
);

CREATE TABLE changes (
    sequence  bigint PRIMARY KEY,
    type      text NOT NULL,
    source    text NOT NULL,
    schema_id integer NOT NULL, -- 0 unless a version was created
    details   text NOT NULL,
    made_at   timestamp NOT NULL,
    made_by   text NOT NULL
);
CREATE INDEX changes_by_source ON changes (source, sequence);

CREATE TABLE consumers (
    name       text PRIMARY KEY,
    kind       text NOT NULL,
    owner      text NOT NULL,
    reads      text NOT NULL,
    writes     text NOT NULL,
    set_name   text NOT NULL, -- the file that keeps it, if any
    run        text NOT NULL, -- what the events of its latest lineage run have declared
    updated_at timestamp NOT NULL,
    updated_by text NOT NULL
);

-- The sources in consumers.reads and consumers.writes, for walking the graph.
CREATE TABLE consumer_sources (
    source   text NOT NULL,
    writes   boolean NOT NULL,
    consumer text NOT NULL REFERENCES consumers ON DELETE CASCADE,
    PRIMARY KEY (source, writes, consumer)
);
CREATE INDEX consumer_sources_by_consumer ON consumer_sources (consumer, writes);

CREATE TABLE webhooks (
    id           text PRIMARY KEY,
    url          text NOT NULL,
    secret       text NOT NULL,
    format       text NOT NULL,
    sources      text NOT NULL,
    owner        text NOT NULL,
    min_severity text NOT NULL,
    created_at   timestamp NOT NULL,
    created_by   text NOT NULL,
    last_change  bigint NOT NULL, -- delivered, or filtered out, up to here
    failures     integer NOT NULL DEFAULT 0,
    last_error   text NOT NULL DEFAULT '',
    attempted_at timestamp,
    delivered_at timestamp,
    leased_to    text NOT NULL DEFAULT '',
    leased_until bigint NOT NULL DEFAULT 0 -- Unix milliseconds
);

CREATE TABLE tokens (
    sha256     text PRIMARY KEY,
    name       text NOT NULL,
    role       text NOT NULL,
    prefix     text NOT NULL,
    created_at timestamp NOT NULL,
    created_by text NOT NULL,
    expires_at timestamp,
    revoked_at timestamp,
    revoked_by text NOT NULL DEFAULT ''
);
CREATE UNIQUE INDEX tokens_by_name ON tokens (name) WHERE revoked_at IS NULL;
