-- +goose Up

-- One row: the registry-wide settings, and the counter that orders the change log.
CREATE TABLE registry (
    singleton     boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    last_change   bigint  NOT NULL DEFAULT 0,
    compatibility text    NOT NULL DEFAULT '',
    mode          text    NOT NULL DEFAULT '',
    normalize     boolean
) WITH (fillfactor = 10);
INSERT INTO registry DEFAULT VALUES;

-- Names sort by their bytes, so that pages follow each other alike on every database.
-- JSON columns are json, not jsonb, which refuses \u0000.
CREATE TABLE sources (
    name          text COLLATE "C" PRIMARY KEY,
    deleted       boolean     NOT NULL DEFAULT true,
    last_version  integer     NOT NULL DEFAULT 0, -- the highest number ever given
    description   text        NOT NULL DEFAULT '',
    owner         text        NOT NULL DEFAULT '',
    tags          json        NOT NULL DEFAULT 'null',
    comments      json        NOT NULL DEFAULT 'null',
    compatibility text        NOT NULL DEFAULT '', -- empty: the registry's
    mode          text        NOT NULL DEFAULT '',
    normalize     boolean,
    strict        boolean     NOT NULL DEFAULT false,
    evolution     text        NOT NULL DEFAULT '',
    read_options  json        NOT NULL DEFAULT '{}',
    label_terms   text        NOT NULL DEFAULT '', -- for search: lower case, one a line
    field_terms   text        NOT NULL DEFAULT '',
    created_at    timestamptz NOT NULL,
    updated_at    timestamptz NOT NULL,
    last_seen_at  timestamptz
) WITH (fillfactor = 70);

-- Rows are never deleted, so an id is never given twice.
CREATE TABLE schemas (
    id          integer PRIMARY KEY,
    sha256      text COLLATE "C" NOT NULL,
    duplicate   boolean NOT NULL DEFAULT false, -- an import brought a second id for one schema
    fingerprint text    NOT NULL,
    text        text    NOT NULL,
    refers_to   json    NOT NULL
);
CREATE UNIQUE INDEX schemas_by_sha256 ON schemas (sha256, (CASE WHEN duplicate THEN id ELSE 0 END));

CREATE TABLE schema_references (
    source    text COLLATE "C" NOT NULL,
    version   integer NOT NULL,
    schema_id integer NOT NULL REFERENCES schemas,
    PRIMARY KEY (source, version, schema_id)
);

CREATE TABLE versions (
    source     text COLLATE "C" NOT NULL REFERENCES sources,
    number     integer     NOT NULL,
    schema_id  integer     NOT NULL REFERENCES schemas,
    deleted    boolean     NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL,
    created_by text        NOT NULL,
    absences   json        NOT NULL, -- the fields that were absent when it was made
    PRIMARY KEY (source, number)
);
CREATE INDEX versions_by_schema ON versions (schema_id, source);

CREATE TABLE observed_fields (
    source            text COLLATE "C" NOT NULL REFERENCES sources,
    path_sha256       text COLLATE "C" NOT NULL, -- a path may be too long for an index
    path              text COLLATE "C" NOT NULL,
    position          integer NOT NULL,
    always_present    boolean NOT NULL,
    always_filled     boolean NOT NULL,
    absent            boolean NOT NULL,
    gone              boolean NOT NULL,
    likely_renamed_to text    NOT NULL,
    PRIMARY KEY (source, path_sha256)
);
CREATE INDEX observed_fields_absent ON observed_fields (source) WHERE absent AND NOT gone;

CREATE TABLE samples (
    source      text COLLATE "C" NOT NULL REFERENCES sources,
    number      bigint      NOT NULL,
    name        text        NOT NULL,
    sha256      text        NOT NULL,
    byte_count  bigint      NOT NULL,
    row_count   bigint      NOT NULL,
    partial     boolean     NOT NULL,
    warnings    json        NOT NULL,
    version     integer     NOT NULL,
    created     boolean     NOT NULL, -- it made that version
    received_at timestamptz NOT NULL,
    received_by text        NOT NULL,
    PRIMARY KEY (source, number)
);

CREATE TABLE changes (
    sequence  bigint PRIMARY KEY,
    type      text        NOT NULL,
    source    text COLLATE "C" NOT NULL,
    schema_id integer     NOT NULL, -- 0 unless a version was created
    details   json        NOT NULL,
    made_at   timestamptz NOT NULL,
    made_by   text        NOT NULL
);
CREATE INDEX changes_by_source ON changes (source, sequence);

CREATE TABLE consumers (
    name       text COLLATE "C" PRIMARY KEY,
    kind       text        NOT NULL,
    owner      text        NOT NULL,
    reads      json        NOT NULL,
    writes     json        NOT NULL,
    set_name   text        NOT NULL, -- the file that keeps it, if any
    run        json        NOT NULL, -- what the events of its latest lineage run have declared
    updated_at timestamptz NOT NULL,
    updated_by text        NOT NULL
);

-- The sources in consumers.reads and consumers.writes, for walking the graph.
CREATE TABLE consumer_sources (
    source   text COLLATE "C" NOT NULL,
    writes   boolean NOT NULL,
    consumer text COLLATE "C" NOT NULL REFERENCES consumers ON DELETE CASCADE,
    PRIMARY KEY (source, writes, consumer)
);
CREATE INDEX consumer_sources_by_consumer ON consumer_sources (consumer, writes);

CREATE TABLE webhooks (
    id           text COLLATE "C" PRIMARY KEY,
    url          text        NOT NULL,
    secret       text        NOT NULL,
    format       text        NOT NULL,
    sources      json        NOT NULL,
    owner        text        NOT NULL,
    min_severity text        NOT NULL,
    created_at   timestamptz NOT NULL,
    created_by   text        NOT NULL,
    last_change  bigint      NOT NULL, -- delivered, or filtered out, up to here
    failures     integer     NOT NULL DEFAULT 0,
    last_error   text        NOT NULL DEFAULT '',
    attempted_at timestamptz,
    delivered_at timestamptz,
    leased_to    text        NOT NULL DEFAULT '',
    leased_until bigint      NOT NULL DEFAULT 0 -- Unix milliseconds
);

CREATE TABLE tokens (
    sha256     text COLLATE "C" PRIMARY KEY,
    name       text COLLATE "C" NOT NULL,
    role       text        NOT NULL,
    prefix     text        NOT NULL,
    created_at timestamptz NOT NULL,
    created_by text        NOT NULL,
    expires_at timestamptz,
    revoked_at timestamptz,
    revoked_by text        NOT NULL DEFAULT ''
);
CREATE UNIQUE INDEX tokens_by_name ON tokens (name) WHERE revoked_at IS NULL;
