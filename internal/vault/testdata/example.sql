-- Written by registry vault. Change the model or a template, not this.
BEGIN;

SELECT pg_advisory_xact_lock(hashtext('registry vault'), hashtext('dv'));

CREATE SCHEMA IF NOT EXISTS "dv";

CREATE TABLE "dv"."dq_incident" (
  "incident_id" bigint GENERATED ALWAYS AS IDENTITY,
  "run_id" bigint NOT NULL,
  "load_name" text,
  "rule_name" text NOT NULL,
  "action" text NOT NULL,
  "detail" text NOT NULL,
  "row_data" jsonb NOT NULL,
  "created_at" timestamptz NOT NULL,
  CONSTRAINT "pk_dq_incident" PRIMARY KEY ("incident_id")
);
CREATE INDEX ON "dv"."dq_incident" (run_id, load_name);

CREATE TABLE "dv"."load_log" (
  "run_id" bigint NOT NULL,
  "load_name" text,
  "target_table" text,
  "started_at" timestamptz NOT NULL,
  "finished_at" timestamptz NOT NULL,
  "status" text NOT NULL,
  "rows_read" bigint,
  "rows_rejected" bigint,
  "rows_inserted" bigint,
  "rows_closed" bigint,
  "error" text
);
CREATE INDEX ON "dv"."load_log" (run_id, load_name);
CREATE SEQUENCE IF NOT EXISTS "dv"."seq_run_id";

CREATE TABLE "dv"."meta_procedure" (
  "procedure_name" text NOT NULL,
  "load_name" text,
  "target_table" text,
  "enabled" boolean NOT NULL,
  CONSTRAINT "pk_meta_procedure" PRIMARY KEY ("procedure_name")
);

CREATE TABLE "dv"."meta_rule" (
  "load_name" text NOT NULL,
  "rule_name" text NOT NULL,
  "check_sql" text NOT NULL,
  "action" text NOT NULL,
  "enabled" boolean NOT NULL,
  CONSTRAINT "pk_meta_rule" PRIMARY KEY ("load_name", "rule_name")
);

CREATE TABLE "dv"."meta_model" (
  "version" integer NOT NULL,
  "applied_at" timestamptz NOT NULL,
  "model" text NOT NULL,
  CONSTRAINT "pk_meta_model" PRIMARY KEY ("version")
);

CREATE TABLE "dv"."hub_shipment" (
  "hub_shipment_hsk" char(32) NOT NULL,
  "hub_shipment_ldts" timestamp NOT NULL,
  "hub_shipment_rsrc" varchar(128) NOT NULL,
  "shipment_no" bigint NOT NULL,
  CONSTRAINT "pk_hub_shipment" PRIMARY KEY ("hub_shipment_hsk")
);

CREATE TABLE "dv"."hub_carrier" (
  "hub_carrier_hsk" char(32) NOT NULL,
  "hub_carrier_ldts" timestamp NOT NULL,
  "hub_carrier_rsrc" varchar(128) NOT NULL,
  "carrier_code" varchar(10) NOT NULL,
  CONSTRAINT "pk_hub_carrier" PRIMARY KEY ("hub_carrier_hsk")
);

CREATE TABLE "dv"."link_shipment_carrier" (
  "link_shipment_carrier_hsk" char(32) NOT NULL,
  "link_shipment_carrier_ldts" timestamp NOT NULL,
  "link_shipment_carrier_rsrc" varchar(128) NOT NULL,
  "hub_shipment_hsk" char(32) NOT NULL,
  "hub_carrier_hsk" char(32) NOT NULL,
  CONSTRAINT "pk_link_shipment_carrier" PRIMARY KEY ("link_shipment_carrier_hsk")
);
ALTER TABLE "dv"."link_shipment_carrier" ADD CONSTRAINT "fk_link_shipment_carrier_hub_shipment_hsk"
  FOREIGN KEY ("hub_shipment_hsk") REFERENCES "dv"."hub_shipment";
ALTER TABLE "dv"."link_shipment_carrier" ADD CONSTRAINT "fk_link_shipment_carrier_hub_carrier_hsk"
  FOREIGN KEY ("hub_carrier_hsk") REFERENCES "dv"."hub_carrier";
COMMENT ON TABLE "dv"."link_shipment_carrier" IS 'Links shipment (hub shipment), carrier (hub carrier) with the driving key shipment.';

CREATE TABLE "dv"."sat_shipment_carrier_eff" (
  "link_shipment_carrier_hsk" char(32) NOT NULL,
  "sat_shipment_carrier_eff_ldts" timestamp NOT NULL,
  "sat_shipment_carrier_eff_edts" timestamp,
  "sat_shipment_carrier_eff_rsrc" varchar(128) NOT NULL,
  "sat_shipment_carrier_eff_hdiff" char(32) NOT NULL,
  "is_active" boolean NOT NULL,
  CONSTRAINT "pk_sat_shipment_carrier_eff" PRIMARY KEY ("link_shipment_carrier_hsk", "sat_shipment_carrier_eff_ldts")
);
ALTER TABLE "dv"."sat_shipment_carrier_eff" ADD CONSTRAINT "fk_sat_shipment_carrier_eff_link_shipment_carrier_hsk"
  FOREIGN KEY ("link_shipment_carrier_hsk") REFERENCES "dv"."link_shipment_carrier";

CREATE TABLE "dv"."sat_shipment_details" (
  "hub_shipment_hsk" char(32) NOT NULL,
  "sat_shipment_details_ldts" timestamp NOT NULL,
  "sat_shipment_details_edts" timestamp,
  "sat_shipment_details_rsrc" varchar(128) NOT NULL,
  "sat_shipment_details_hdiff" char(32) NOT NULL,
  "weight_kg" numeric(8,1) NOT NULL,
  "status" text,
  CONSTRAINT "pk_sat_shipment_details" PRIMARY KEY ("hub_shipment_hsk", "sat_shipment_details_ldts")
);
ALTER TABLE "dv"."sat_shipment_details" ADD CONSTRAINT "fk_sat_shipment_details_hub_shipment_hsk"
  FOREIGN KEY ("hub_shipment_hsk") REFERENCES "dv"."hub_shipment";

CREATE TABLE "dv"."sat_carrier_details" (
  "hub_carrier_hsk" char(32) NOT NULL,
  "sat_carrier_details_ldts" timestamp NOT NULL,
  "sat_carrier_details_edts" timestamp,
  "sat_carrier_details_rsrc" varchar(128) NOT NULL,
  "sat_carrier_details_hdiff" char(32) NOT NULL,
  "name" text,
  CONSTRAINT "pk_sat_carrier_details" PRIMARY KEY ("hub_carrier_hsk", "sat_carrier_details_ldts")
);
ALTER TABLE "dv"."sat_carrier_details" ADD CONSTRAINT "fk_sat_carrier_details_hub_carrier_hsk"
  FOREIGN KEY ("hub_carrier_hsk") REFERENCES "dv"."hub_carrier";

CREATE TABLE "dv"."pit_shipment" (
  "hub_shipment_hsk" char(32) NOT NULL,
  "snapshot_ts" timestamp NOT NULL,
  "sat_shipment_details_ldts" timestamp,
  CONSTRAINT "pk_pit_shipment" PRIMARY KEY ("hub_shipment_hsk", "snapshot_ts")
);
ALTER TABLE "dv"."pit_shipment" ADD CONSTRAINT "fk_pit_shipment_hub_shipment_hsk"
  FOREIGN KEY ("hub_shipment_hsk") REFERENCES "dv"."hub_shipment";

CREATE OR REPLACE PROCEDURE "dv"."load_carriers__hub_carrier"(_ts timestamp, _run bigint, _read bigint, _rejected bigint)
LANGUAGE plpgsql AS $body$
DECLARE
  _started timestamptz := clock_timestamp(); _inserted bigint; _closed bigint := 0;
BEGIN
  IF NOT EXISTS (SELECT FROM "dv".meta_procedure WHERE procedure_name = 'load_carriers__hub_carrier' AND enabled) THEN
    RETURN;
  END IF;
  INSERT INTO "dv"."hub_carrier" ("hub_carrier_hsk", "carrier_code", hub_carrier_ldts, hub_carrier_rsrc)
  SELECT DISTINCT ON (n."hub_carrier_hsk" COLLATE "C") n."hub_carrier_hsk", n."carrier_code", _ts, 'contracts'
  FROM (
    SELECT s.ctid AS _row,
      md5(convert_to(replace(replace(nullif(btrim(s."code"::text COLLATE "C"), ''), E'\\', E'\\\\'), '|', E'\\|'), 'UTF8'))::char(32) AS "hub_carrier_hsk",
      nullif(btrim(s."code"::text COLLATE "C"), '')::varchar(10) AS "carrier_code"
    FROM pg_temp.vault_stage s
  ) n
  WHERE NOT EXISTS (SELECT FROM "dv"."hub_carrier" o WHERE o."hub_carrier_hsk" = n."hub_carrier_hsk");
  GET DIAGNOSTICS _inserted = ROW_COUNT;
  INSERT INTO "dv".load_log (run_id, load_name, target_table, started_at, finished_at, status, rows_read, rows_rejected, rows_inserted, rows_closed)
  VALUES (_run, 'carriers', 'hub_carrier', _started, clock_timestamp(), 'ok', _read, _rejected, _inserted, _closed);
END
$body$;

CREATE OR REPLACE PROCEDURE "dv"."load_carriers__sat_carrier_details"(_ts timestamp, _run bigint, _read bigint, _rejected bigint)
LANGUAGE plpgsql AS $body$
#variable_conflict use_column
DECLARE
  _started timestamptz := clock_timestamp(); _inserted bigint; _closed bigint; _latest timestamp;
BEGIN
  IF NOT EXISTS (SELECT FROM "dv".meta_procedure WHERE procedure_name = 'load_carriers__sat_carrier_details' AND enabled) THEN
    RETURN;
  END IF;
  CREATE TEMPORARY TABLE vault_change AS
  SELECT DISTINCT ON (n."hub_carrier_hsk" COLLATE "C") n."hub_carrier_hsk", n."sat_carrier_details_hdiff", n."name", o.sat_carrier_details_ldts AS _replaces
  FROM (
    SELECT s.ctid AS _row,
      md5(convert_to(replace(replace(nullif(btrim(s."code"::text COLLATE "C"), ''), E'\\', E'\\\\'), '|', E'\\|'), 'UTF8'))::char(32) AS "hub_carrier_hsk",
      md5(convert_to(array_to_string(ARRAY[
        'name=' || replace(replace((s."name"::text COLLATE "C"), E'\\', E'\\\\'), '|', E'\\|')]::text[], '|'), 'UTF8'))::char(32) AS "sat_carrier_details_hdiff",
      (s."name"::text COLLATE "C") AS "name"
    FROM pg_temp.vault_stage s
  ) n
  LEFT JOIN "dv"."sat_carrier_details" o ON o."hub_carrier_hsk" = n."hub_carrier_hsk" AND o.sat_carrier_details_edts IS NULL
  WHERE o.sat_carrier_details_hdiff IS DISTINCT FROM n.sat_carrier_details_hdiff;

  _latest := (SELECT max(_replaces) FROM pg_temp.vault_change);
  IF _latest >= _ts THEN
    RAISE '% has a row from % that this load, at %, would replace: give it a later time', 'sat_carrier_details', _latest, _ts;
  END IF;
  UPDATE "dv"."sat_carrier_details" o SET sat_carrier_details_edts = _ts
  FROM pg_temp.vault_change n WHERE o."hub_carrier_hsk" = n."hub_carrier_hsk" AND o.sat_carrier_details_ldts = n._replaces;
  GET DIAGNOSTICS _closed = ROW_COUNT;
  INSERT INTO "dv"."sat_carrier_details" ("hub_carrier_hsk", "sat_carrier_details_hdiff", "name", sat_carrier_details_ldts, sat_carrier_details_rsrc)
  SELECT "hub_carrier_hsk", "sat_carrier_details_hdiff", "name", _ts, 'contracts' FROM pg_temp.vault_change;
  GET DIAGNOSTICS _inserted = ROW_COUNT;
  DROP TABLE pg_temp.vault_change;
  INSERT INTO "dv".load_log (run_id, load_name, target_table, started_at, finished_at, status, rows_read, rows_rejected, rows_inserted, rows_closed)
  VALUES (_run, 'carriers', 'sat_carrier_details', _started, clock_timestamp(), 'ok', _read, _rejected, _inserted, _closed);
END
$body$;

CREATE OR REPLACE PROCEDURE "dv"."load_carriers"(ts timestamp DEFAULT NULL, run_id bigint DEFAULT NULL)
LANGUAGE plpgsql SET extra_float_digits = 3 SET jit = off AS $body$
#variable_conflict use_column
DECLARE
  _ts timestamp; _started timestamptz; _run bigint;
  _read bigint; _rejected bigint := 0; _inserted bigint; _closed bigint;
BEGIN
  PERFORM pg_advisory_xact_lock_shared(hashtext('registry vault'), hashtext('dv'));
  PERFORM pg_advisory_xact_lock(hashtext('registry vault'), hashtext('dv.hub_carrier'));
  PERFORM pg_advisory_xact_lock(hashtext('registry vault'), hashtext('dv.sat_carrier_details'));
  IF NOT EXISTS (SELECT FROM "dv".meta_procedure WHERE procedure_name = 'load_carriers' AND enabled) THEN
    RAISE 'the procedure % is disabled', 'load_carriers';
  END IF;
  _started := clock_timestamp();
  _ts := coalesce(ts, _started AT TIME ZONE 'UTC');
  _run := coalesce(run_id, nextval('"dv"."seq_run_id"'));

  CREATE TEMPORARY TABLE vault_stage AS SELECT * FROM "stage"."carriers";
  GET DIAGNOSTICS _read = ROW_COUNT;

  WITH judged (staged, rule_name, action, detail) AS (
    SELECT s.ctid, 'not_null', 'reject', array_to_string(ARRAY[
      CASE WHEN nullif(btrim(s."code"::text COLLATE "C"), '') IS NULL THEN 'code is NULL or blank' END]::text[], '; ')
    FROM pg_temp.vault_stage s
    UNION ALL
    SELECT s.ctid, 'fits', 'reject', array_to_string(ARRAY[
      CASE WHEN char_length(nullif(btrim(s."code"::text COLLATE "C"), '')) > 10 THEN 'code does not fit varchar(10)' END]::text[], '; ')
    FROM pg_temp.vault_stage s
  ), failure AS (
    SELECT * FROM judged WHERE detail <> ''
  ), recorded AS (
    INSERT INTO "dv".dq_incident (run_id, load_name, rule_name, action, detail, row_data, created_at)
    SELECT _run, 'carriers', f.rule_name, f.action, f.detail,
      (SELECT to_jsonb(s.*) FROM pg_temp.vault_stage s WHERE s.ctid = f.staged), clock_timestamp()
    FROM failure f ORDER BY f.staged, f.rule_name
  ), rejected AS (
    DELETE FROM pg_temp.vault_stage WHERE ctid IN (SELECT staged FROM failure WHERE action = 'reject') RETURNING 1
  )
  SELECT _rejected + count(*) INTO _rejected FROM rejected;

  WITH disputed (staged, detail) AS (
  SELECT _row, 'rows with one key disagree on sat_carrier_details' FROM (
    SELECT _row, min("sat_carrier_details_hdiff" COLLATE "C") OVER subject <> max("sat_carrier_details_hdiff" COLLATE "C") OVER subject AS differs
    FROM (
    SELECT s.ctid AS _row,
      md5(convert_to(replace(replace(nullif(btrim(s."code"::text COLLATE "C"), ''), E'\\', E'\\\\'), '|', E'\\|'), 'UTF8'))::char(32) AS "hub_carrier_hsk",
      md5(convert_to(array_to_string(ARRAY[
        'name=' || replace(replace((s."name"::text COLLATE "C"), E'\\', E'\\\\'), '|', E'\\|')]::text[], '|'), 'UTF8'))::char(32) AS "sat_carrier_details_hdiff"
    FROM pg_temp.vault_stage s
    ) n WINDOW subject AS (PARTITION BY "hub_carrier_hsk" COLLATE "C")
  ) claims WHERE differs
  ), failure AS (
    SELECT staged, 'duplicate_key' AS rule_name, 'reject' AS action, string_agg(DISTINCT detail, '; ') AS detail FROM disputed GROUP BY staged
  ), recorded AS (
    INSERT INTO "dv".dq_incident (run_id, load_name, rule_name, action, detail, row_data, created_at)
    SELECT _run, 'carriers', f.rule_name, f.action, f.detail,
      (SELECT to_jsonb(s.*) FROM pg_temp.vault_stage s WHERE s.ctid = f.staged), clock_timestamp()
    FROM failure f ORDER BY f.staged, f.rule_name
  ), rejected AS (
    DELETE FROM pg_temp.vault_stage WHERE ctid IN (SELECT staged FROM failure WHERE action = 'reject') RETURNING 1
  )
  SELECT _rejected + count(*) INTO _rejected FROM rejected;

  CALL "dv"."load_carriers__hub_carrier"(_ts, _run, _read, _rejected);
  CALL "dv"."load_carriers__sat_carrier_details"(_ts, _run, _read, _rejected);
  DROP TABLE pg_temp.vault_stage;

  SELECT coalesce(sum(rows_inserted), 0), coalesce(sum(rows_closed), 0) INTO _inserted, _closed
  FROM "dv".load_log WHERE run_id = _run AND load_name = 'carriers' AND started_at >= _started;
  INSERT INTO "dv".load_log (run_id, load_name, target_table, started_at, finished_at, status, rows_read, rows_rejected, rows_inserted, rows_closed)
  VALUES (_run, 'carriers', NULL, _started, clock_timestamp(), 'ok', _read, _rejected, _inserted, _closed);
END
$body$;

CREATE OR REPLACE PROCEDURE "dv"."load_shipments__hub_shipment"(_ts timestamp, _run bigint, _read bigint, _rejected bigint)
LANGUAGE plpgsql AS $body$
DECLARE
  _started timestamptz := clock_timestamp(); _inserted bigint; _closed bigint := 0;
BEGIN
  IF NOT EXISTS (SELECT FROM "dv".meta_procedure WHERE procedure_name = 'load_shipments__hub_shipment' AND enabled) THEN
    RETURN;
  END IF;
  INSERT INTO "dv"."hub_shipment" ("hub_shipment_hsk", "shipment_no", hub_shipment_ldts, hub_shipment_rsrc)
  SELECT DISTINCT ON (n."hub_shipment_hsk" COLLATE "C") n."hub_shipment_hsk", n."shipment_no", _ts, 'dispatch'
  FROM (
    SELECT s.ctid AS _row,
      md5(convert_to(trim_scale(s."shipment_no"::text::numeric)::text, 'UTF8'))::char(32) AS "hub_shipment_hsk",
      s."shipment_no"::text::numeric::bigint AS "shipment_no"
    FROM pg_temp.vault_stage s
  ) n
  WHERE NOT EXISTS (SELECT FROM "dv"."hub_shipment" o WHERE o."hub_shipment_hsk" = n."hub_shipment_hsk");
  GET DIAGNOSTICS _inserted = ROW_COUNT;
  INSERT INTO "dv".load_log (run_id, load_name, target_table, started_at, finished_at, status, rows_read, rows_rejected, rows_inserted, rows_closed)
  VALUES (_run, 'shipments', 'hub_shipment', _started, clock_timestamp(), 'ok', _read, _rejected, _inserted, _closed);
END
$body$;

CREATE OR REPLACE PROCEDURE "dv"."load_shipments__hub_carrier"(_ts timestamp, _run bigint, _read bigint, _rejected bigint)
LANGUAGE plpgsql AS $body$
DECLARE
  _started timestamptz := clock_timestamp(); _inserted bigint; _closed bigint := 0;
BEGIN
  IF NOT EXISTS (SELECT FROM "dv".meta_procedure WHERE procedure_name = 'load_shipments__hub_carrier' AND enabled) THEN
    RETURN;
  END IF;
  INSERT INTO "dv"."hub_carrier" ("hub_carrier_hsk", "carrier_code", hub_carrier_ldts, hub_carrier_rsrc)
  SELECT DISTINCT ON (n."hub_carrier_hsk" COLLATE "C") n."hub_carrier_hsk", n."carrier_code", _ts, 'dispatch'
  FROM (
    SELECT s.ctid AS _row,
      md5(convert_to(replace(replace(nullif(btrim(s."carrier"::text COLLATE "C"), ''), E'\\', E'\\\\'), '|', E'\\|'), 'UTF8'))::char(32) AS "hub_carrier_hsk",
      nullif(btrim(s."carrier"::text COLLATE "C"), '')::varchar(10) AS "carrier_code"
    FROM pg_temp.vault_stage s
  ) n
  WHERE NOT EXISTS (SELECT FROM "dv"."hub_carrier" o WHERE o."hub_carrier_hsk" = n."hub_carrier_hsk");
  GET DIAGNOSTICS _inserted = ROW_COUNT;
  INSERT INTO "dv".load_log (run_id, load_name, target_table, started_at, finished_at, status, rows_read, rows_rejected, rows_inserted, rows_closed)
  VALUES (_run, 'shipments', 'hub_carrier', _started, clock_timestamp(), 'ok', _read, _rejected, _inserted, _closed);
END
$body$;

CREATE OR REPLACE PROCEDURE "dv"."load_shipments__link_shipment_carrier"(_ts timestamp, _run bigint, _read bigint, _rejected bigint)
LANGUAGE plpgsql AS $body$
DECLARE
  _started timestamptz := clock_timestamp(); _inserted bigint; _closed bigint := 0;
BEGIN
  IF NOT EXISTS (SELECT FROM "dv".meta_procedure WHERE procedure_name = 'load_shipments__link_shipment_carrier' AND enabled) THEN
    RETURN;
  END IF;
  INSERT INTO "dv"."link_shipment_carrier" ("link_shipment_carrier_hsk", "hub_shipment_hsk", "hub_carrier_hsk", link_shipment_carrier_ldts, link_shipment_carrier_rsrc)
  SELECT DISTINCT ON (n."link_shipment_carrier_hsk" COLLATE "C") n."link_shipment_carrier_hsk", n."hub_shipment_hsk", n."hub_carrier_hsk", _ts, 'dispatch'
  FROM (
    SELECT s.ctid AS _row,
      md5(convert_to(trim_scale(s."shipment_no"::text::numeric)::text || '|' || replace(replace(nullif(btrim(s."carrier"::text COLLATE "C"), ''), E'\\', E'\\\\'), '|', E'\\|'), 'UTF8'))::char(32) AS "link_shipment_carrier_hsk",
      md5(convert_to(trim_scale(s."shipment_no"::text::numeric)::text, 'UTF8'))::char(32) AS "hub_shipment_hsk",
      md5(convert_to(replace(replace(nullif(btrim(s."carrier"::text COLLATE "C"), ''), E'\\', E'\\\\'), '|', E'\\|'), 'UTF8'))::char(32) AS "hub_carrier_hsk"
    FROM pg_temp.vault_stage s
  ) n
  WHERE NOT EXISTS (SELECT FROM "dv"."link_shipment_carrier" o WHERE o."link_shipment_carrier_hsk" = n."link_shipment_carrier_hsk");
  GET DIAGNOSTICS _inserted = ROW_COUNT;
  INSERT INTO "dv".load_log (run_id, load_name, target_table, started_at, finished_at, status, rows_read, rows_rejected, rows_inserted, rows_closed)
  VALUES (_run, 'shipments', 'link_shipment_carrier', _started, clock_timestamp(), 'ok', _read, _rejected, _inserted, _closed);
END
$body$;

CREATE OR REPLACE PROCEDURE "dv"."load_shipments__sat_shipment_carrier_eff"(_ts timestamp, _run bigint, _read bigint, _rejected bigint)
LANGUAGE plpgsql AS $body$
#variable_conflict use_column
DECLARE
  _started timestamptz := clock_timestamp(); _inserted bigint; _closed bigint; _latest timestamp;
BEGIN
  IF NOT EXISTS (SELECT FROM "dv".meta_procedure WHERE procedure_name = 'load_shipments__sat_shipment_carrier_eff' AND enabled) THEN
    RETURN;
  END IF;
  CREATE TEMPORARY TABLE vault_change AS
  SELECT DISTINCT ON (n."link_shipment_carrier_hsk" COLLATE "C") n."link_shipment_carrier_hsk", n."sat_shipment_carrier_eff_hdiff", n."is_active", o.sat_shipment_carrier_eff_ldts AS _replaces
  FROM (
    SELECT "link_shipment_carrier_hsk", md5(convert_to('is_active=' || is_active::text, 'UTF8'))::char(32) AS sat_shipment_carrier_eff_hdiff, is_active FROM (
      SELECT l."link_shipment_carrier_hsk", l."link_shipment_carrier_hsk" = staged."link_shipment_carrier_hsk" AS is_active
      FROM (
    SELECT s.ctid AS _row,
      md5(convert_to(trim_scale(s."shipment_no"::text::numeric)::text || '|' || replace(replace(nullif(btrim(s."carrier"::text COLLATE "C"), ''), E'\\', E'\\\\'), '|', E'\\|'), 'UTF8'))::char(32) AS "link_shipment_carrier_hsk",
      md5(convert_to(trim_scale(s."shipment_no"::text::numeric)::text, 'UTF8'))::char(32) AS "hub_shipment_hsk"
    FROM pg_temp.vault_stage s
      ) staged
      JOIN "dv"."link_shipment_carrier" l USING ("hub_shipment_hsk")
    ) links
  ) n
  LEFT JOIN "dv"."sat_shipment_carrier_eff" o ON o."link_shipment_carrier_hsk" = n."link_shipment_carrier_hsk" AND o.sat_shipment_carrier_eff_edts IS NULL
  WHERE o.sat_shipment_carrier_eff_hdiff IS DISTINCT FROM n.sat_shipment_carrier_eff_hdiff;

  _latest := (SELECT max(_replaces) FROM pg_temp.vault_change);
  IF _latest >= _ts THEN
    RAISE '% has a row from % that this load, at %, would replace: give it a later time', 'sat_shipment_carrier_eff', _latest, _ts;
  END IF;
  UPDATE "dv"."sat_shipment_carrier_eff" o SET sat_shipment_carrier_eff_edts = _ts
  FROM pg_temp.vault_change n WHERE o."link_shipment_carrier_hsk" = n."link_shipment_carrier_hsk" AND o.sat_shipment_carrier_eff_ldts = n._replaces;
  GET DIAGNOSTICS _closed = ROW_COUNT;
  INSERT INTO "dv"."sat_shipment_carrier_eff" ("link_shipment_carrier_hsk", "sat_shipment_carrier_eff_hdiff", "is_active", sat_shipment_carrier_eff_ldts, sat_shipment_carrier_eff_rsrc)
  SELECT "link_shipment_carrier_hsk", "sat_shipment_carrier_eff_hdiff", "is_active", _ts, 'dispatch' FROM pg_temp.vault_change;
  GET DIAGNOSTICS _inserted = ROW_COUNT;
  DROP TABLE pg_temp.vault_change;
  INSERT INTO "dv".load_log (run_id, load_name, target_table, started_at, finished_at, status, rows_read, rows_rejected, rows_inserted, rows_closed)
  VALUES (_run, 'shipments', 'sat_shipment_carrier_eff', _started, clock_timestamp(), 'ok', _read, _rejected, _inserted, _closed);
END
$body$;

CREATE OR REPLACE PROCEDURE "dv"."load_shipments__sat_shipment_details"(_ts timestamp, _run bigint, _read bigint, _rejected bigint)
LANGUAGE plpgsql AS $body$
#variable_conflict use_column
DECLARE
  _started timestamptz := clock_timestamp(); _inserted bigint; _closed bigint; _latest timestamp;
BEGIN
  IF NOT EXISTS (SELECT FROM "dv".meta_procedure WHERE procedure_name = 'load_shipments__sat_shipment_details' AND enabled) THEN
    RETURN;
  END IF;
  CREATE TEMPORARY TABLE vault_change AS
  SELECT DISTINCT ON (n."hub_shipment_hsk" COLLATE "C") n."hub_shipment_hsk", n."sat_shipment_details_hdiff", n."weight_kg", n."status", o.sat_shipment_details_ldts AS _replaces
  FROM (
    SELECT s.ctid AS _row,
      md5(convert_to(trim_scale(s."shipment_no"::text::numeric)::text, 'UTF8'))::char(32) AS "hub_shipment_hsk",
      md5(convert_to(array_to_string(ARRAY[
        'status=' || replace(replace((s."status"::text COLLATE "C"), E'\\', E'\\\\'), '|', E'\\|'),
        'weight_kg=' || trim_scale(s."weight_kg"::text::numeric)::text]::text[], '|'), 'UTF8'))::char(32) AS "sat_shipment_details_hdiff",
      s."weight_kg"::text::numeric::numeric(8,1) AS "weight_kg",
      (s."status"::text COLLATE "C") AS "status"
    FROM pg_temp.vault_stage s
  ) n
  LEFT JOIN "dv"."sat_shipment_details" o ON o."hub_shipment_hsk" = n."hub_shipment_hsk" AND o.sat_shipment_details_edts IS NULL
  WHERE o.sat_shipment_details_hdiff IS DISTINCT FROM n.sat_shipment_details_hdiff;

  _latest := (SELECT max(_replaces) FROM pg_temp.vault_change);
  IF _latest >= _ts THEN
    RAISE '% has a row from % that this load, at %, would replace: give it a later time', 'sat_shipment_details', _latest, _ts;
  END IF;
  UPDATE "dv"."sat_shipment_details" o SET sat_shipment_details_edts = _ts
  FROM pg_temp.vault_change n WHERE o."hub_shipment_hsk" = n."hub_shipment_hsk" AND o.sat_shipment_details_ldts = n._replaces;
  GET DIAGNOSTICS _closed = ROW_COUNT;
  INSERT INTO "dv"."sat_shipment_details" ("hub_shipment_hsk", "sat_shipment_details_hdiff", "weight_kg", "status", sat_shipment_details_ldts, sat_shipment_details_rsrc)
  SELECT "hub_shipment_hsk", "sat_shipment_details_hdiff", "weight_kg", "status", _ts, 'dispatch' FROM pg_temp.vault_change;
  GET DIAGNOSTICS _inserted = ROW_COUNT;
  DROP TABLE pg_temp.vault_change;
  INSERT INTO "dv".load_log (run_id, load_name, target_table, started_at, finished_at, status, rows_read, rows_rejected, rows_inserted, rows_closed)
  VALUES (_run, 'shipments', 'sat_shipment_details', _started, clock_timestamp(), 'ok', _read, _rejected, _inserted, _closed);
END
$body$;

CREATE OR REPLACE PROCEDURE "dv"."load_shipments"(ts timestamp DEFAULT NULL, run_id bigint DEFAULT NULL)
LANGUAGE plpgsql SET extra_float_digits = 3 SET jit = off AS $body$
#variable_conflict use_column
DECLARE
  _ts timestamp; _started timestamptz; _run bigint;
  _read bigint; _rejected bigint := 0; _inserted bigint; _closed bigint;
BEGIN
  PERFORM pg_advisory_xact_lock_shared(hashtext('registry vault'), hashtext('dv'));
  PERFORM pg_advisory_xact_lock(hashtext('registry vault'), hashtext('dv.hub_carrier'));
  PERFORM pg_advisory_xact_lock(hashtext('registry vault'), hashtext('dv.hub_shipment'));
  PERFORM pg_advisory_xact_lock(hashtext('registry vault'), hashtext('dv.link_shipment_carrier'));
  PERFORM pg_advisory_xact_lock(hashtext('registry vault'), hashtext('dv.sat_shipment_carrier_eff'));
  PERFORM pg_advisory_xact_lock(hashtext('registry vault'), hashtext('dv.sat_shipment_details'));
  IF NOT EXISTS (SELECT FROM "dv".meta_procedure WHERE procedure_name = 'load_shipments' AND enabled) THEN
    RAISE 'the procedure % is disabled', 'load_shipments';
  END IF;
  _started := clock_timestamp();
  _ts := coalesce(ts, _started AT TIME ZONE 'UTC');
  _run := coalesce(run_id, nextval('"dv"."seq_run_id"'));

  CREATE TEMPORARY TABLE vault_stage AS SELECT * FROM "stage"."v_shipments";
  GET DIAGNOSTICS _read = ROW_COUNT;

  BEGIN
  WITH judged (staged, rule_name, action, detail) AS (
    SELECT s.ctid, 'not_null', 'reject', array_to_string(ARRAY[
      CASE WHEN s."shipment_no" IS NULL THEN 'shipment_no is NULL' END,
      CASE WHEN nullif(btrim(s."carrier"::text COLLATE "C"), '') IS NULL THEN 'carrier is NULL or blank' END,
      CASE WHEN s."weight_kg" IS NULL THEN 'weight_kg is NULL' END]::text[], '; ')
    FROM pg_temp.vault_stage s
    UNION ALL
    SELECT s.ctid, 'fits', 'reject', array_to_string(ARRAY[
      CASE WHEN min_scale(s."shipment_no"::text::numeric) > 0 OR s."shipment_no"::text::numeric NOT BETWEEN -9223372036854775808 AND 9223372036854775807 THEN 'shipment_no does not fit bigint' END,
      CASE WHEN char_length(nullif(btrim(s."carrier"::text COLLATE "C"), '')) > 10 THEN 'carrier does not fit varchar(10)' END,
      CASE WHEN min_scale(s."weight_kg"::text::numeric) > 1 OR abs(nullif(s."weight_kg"::text::numeric, 'NaN')) >= 1e7 THEN 'weight_kg does not fit numeric(8,1)' END]::text[], '; ')
    FROM pg_temp.vault_stage s
    UNION ALL
    SELECT ctid, 'has_weight', 'reject', 'not true: weight_kg > 0'
    FROM pg_temp.vault_stage "v_shipments"
    WHERE EXISTS (SELECT FROM "dv".meta_rule WHERE load_name = 'shipments' AND rule_name = 'has_weight' AND enabled)
      AND (
        weight_kg > 0
      ) IS FALSE
    UNION ALL
    SELECT ctid, 'known_status', 'incident', 'not true: status IN (''packed'', ''sent'', ''delivered'')'
    FROM pg_temp.vault_stage "v_shipments"
    WHERE EXISTS (SELECT FROM "dv".meta_rule WHERE load_name = 'shipments' AND rule_name = 'known_status' AND enabled)
      AND (
        status IN ('packed', 'sent', 'delivered')
      ) IS FALSE
  ), failure AS (
    SELECT * FROM judged WHERE detail <> ''
  ), recorded AS (
    INSERT INTO "dv".dq_incident (run_id, load_name, rule_name, action, detail, row_data, created_at)
    SELECT _run, 'shipments', f.rule_name, f.action, f.detail,
      (SELECT to_jsonb(s.*) FROM pg_temp.vault_stage s WHERE s.ctid = f.staged), clock_timestamp()
    FROM failure f ORDER BY f.staged, f.rule_name
  ), rejected AS (
    DELETE FROM pg_temp.vault_stage WHERE ctid IN (SELECT staged FROM failure WHERE action = 'reject') RETURNING 1
  )
  SELECT _rejected + count(*) INTO _rejected FROM rejected;
  EXCEPTION WHEN OTHERS THEN
    DECLARE
      _rule text;
    BEGIN
      _rule := 'has_weight';
      PERFORM FROM pg_temp.vault_stage "v_shipments"
      WHERE EXISTS (SELECT FROM "dv".meta_rule WHERE load_name = 'shipments' AND rule_name = 'has_weight' AND enabled)
        AND (
          weight_kg > 0
        ) IS FALSE;
      _rule := 'known_status';
      PERFORM FROM pg_temp.vault_stage "v_shipments"
      WHERE EXISTS (SELECT FROM "dv".meta_rule WHERE load_name = 'shipments' AND rule_name = 'known_status' AND enabled)
        AND (
          status IN ('packed', 'sent', 'delivered')
        ) IS FALSE;
    EXCEPTION WHEN OTHERS THEN
      RAISE 'rule % could not judge a row: %', _rule, SQLERRM
        USING ERRCODE = SQLSTATE, HINT = 'Make its check false or NULL for such a row, as with CASE or NULLIF.';
    END;
    RAISE;
  END;

  WITH disputed (staged, detail) AS (
  SELECT _row, 'rows with one key disagree on link_shipment_carrier' FROM (
    SELECT _row, min("link_shipment_carrier_hsk" COLLATE "C") OVER subject <> max("link_shipment_carrier_hsk" COLLATE "C") OVER subject AS differs
    FROM (
    SELECT s.ctid AS _row,
      md5(convert_to(trim_scale(s."shipment_no"::text::numeric)::text || '|' || replace(replace(nullif(btrim(s."carrier"::text COLLATE "C"), ''), E'\\', E'\\\\'), '|', E'\\|'), 'UTF8'))::char(32) AS "link_shipment_carrier_hsk",
      md5(convert_to(trim_scale(s."shipment_no"::text::numeric)::text, 'UTF8'))::char(32) AS "hub_shipment_hsk"
    FROM pg_temp.vault_stage s
    ) n WINDOW subject AS (PARTITION BY "hub_shipment_hsk" COLLATE "C")
  ) claims WHERE differs
  UNION ALL
  SELECT _row, 'rows with one key disagree on sat_shipment_details' FROM (
    SELECT _row, min("sat_shipment_details_hdiff" COLLATE "C") OVER subject <> max("sat_shipment_details_hdiff" COLLATE "C") OVER subject AS differs
    FROM (
    SELECT s.ctid AS _row,
      md5(convert_to(trim_scale(s."shipment_no"::text::numeric)::text, 'UTF8'))::char(32) AS "hub_shipment_hsk",
      md5(convert_to(array_to_string(ARRAY[
        'status=' || replace(replace((s."status"::text COLLATE "C"), E'\\', E'\\\\'), '|', E'\\|'),
        'weight_kg=' || trim_scale(s."weight_kg"::text::numeric)::text]::text[], '|'), 'UTF8'))::char(32) AS "sat_shipment_details_hdiff"
    FROM pg_temp.vault_stage s
    ) n WINDOW subject AS (PARTITION BY "hub_shipment_hsk" COLLATE "C")
  ) claims WHERE differs
  ), failure AS (
    SELECT staged, 'duplicate_key' AS rule_name, 'reject' AS action, string_agg(DISTINCT detail, '; ') AS detail FROM disputed GROUP BY staged
  ), recorded AS (
    INSERT INTO "dv".dq_incident (run_id, load_name, rule_name, action, detail, row_data, created_at)
    SELECT _run, 'shipments', f.rule_name, f.action, f.detail,
      (SELECT to_jsonb(s.*) FROM pg_temp.vault_stage s WHERE s.ctid = f.staged), clock_timestamp()
    FROM failure f ORDER BY f.staged, f.rule_name
  ), rejected AS (
    DELETE FROM pg_temp.vault_stage WHERE ctid IN (SELECT staged FROM failure WHERE action = 'reject') RETURNING 1
  )
  SELECT _rejected + count(*) INTO _rejected FROM rejected;

  CALL "dv"."load_shipments__hub_shipment"(_ts, _run, _read, _rejected);
  CALL "dv"."load_shipments__hub_carrier"(_ts, _run, _read, _rejected);
  CALL "dv"."load_shipments__link_shipment_carrier"(_ts, _run, _read, _rejected);
  CALL "dv"."load_shipments__sat_shipment_carrier_eff"(_ts, _run, _read, _rejected);
  CALL "dv"."load_shipments__sat_shipment_details"(_ts, _run, _read, _rejected);
  DROP TABLE pg_temp.vault_stage;

  SELECT coalesce(sum(rows_inserted), 0), coalesce(sum(rows_closed), 0) INTO _inserted, _closed
  FROM "dv".load_log WHERE run_id = _run AND load_name = 'shipments' AND started_at >= _started;
  INSERT INTO "dv".load_log (run_id, load_name, target_table, started_at, finished_at, status, rows_read, rows_rejected, rows_inserted, rows_closed)
  VALUES (_run, 'shipments', NULL, _started, clock_timestamp(), 'ok', _read, _rejected, _inserted, _closed);
END
$body$;

CREATE OR REPLACE PROCEDURE "dv"."snapshot_shipment"(ts timestamp DEFAULT NULL, run_id bigint DEFAULT NULL)
LANGUAGE plpgsql SET jit = off AS $body$
#variable_conflict use_column
DECLARE
  _ts timestamp; _started timestamptz; _run bigint;
  _read bigint; _rejected bigint; _inserted bigint; _closed bigint;
BEGIN
  PERFORM pg_advisory_xact_lock_shared(hashtext('registry vault'), hashtext('dv'));
  PERFORM pg_advisory_xact_lock(hashtext('registry vault'), hashtext('dv.hub_shipment'));
  PERFORM pg_advisory_xact_lock(hashtext('registry vault'), hashtext('dv.pit_shipment'));
  PERFORM pg_advisory_xact_lock(hashtext('registry vault'), hashtext('dv.sat_shipment_details'));
  IF NOT EXISTS (SELECT FROM "dv".meta_procedure WHERE procedure_name = 'snapshot_shipment' AND enabled) THEN
    RAISE 'the procedure % is disabled', 'snapshot_shipment';
  END IF;
  _started := clock_timestamp();
  _ts := coalesce(ts, _started AT TIME ZONE 'UTC');
  _run := coalesce(run_id, nextval('"dv"."seq_run_id"'));

  INSERT INTO "dv"."pit_shipment" AS o ("hub_shipment_hsk", snapshot_ts, sat_shipment_details_ldts)
  SELECT h."hub_shipment_hsk", _ts, sat_shipment_details.sat_shipment_details_ldts
  FROM "dv"."hub_shipment" h
  LEFT JOIN "dv"."sat_shipment_details" ON sat_shipment_details."hub_shipment_hsk" = h."hub_shipment_hsk"
    AND sat_shipment_details.sat_shipment_details_ldts <= _ts AND _ts < coalesce(sat_shipment_details.sat_shipment_details_edts, 'infinity')
  ON CONFLICT ("hub_shipment_hsk", snapshot_ts) DO UPDATE
  SET sat_shipment_details_ldts = excluded.sat_shipment_details_ldts
  WHERE o.sat_shipment_details_ldts IS DISTINCT FROM excluded.sat_shipment_details_ldts;
  GET DIAGNOSTICS _inserted = ROW_COUNT;
  INSERT INTO "dv".load_log (run_id, load_name, target_table, started_at, finished_at, status, rows_read, rows_rejected, rows_inserted, rows_closed)
  VALUES (_run, NULL, 'pit_shipment', _started, clock_timestamp(), 'ok', _read, _rejected, _inserted, _closed);
END
$body$;

CREATE OR REPLACE PROCEDURE "dv"."check_carrier_without_contract"(run_id bigint DEFAULT NULL)
LANGUAGE plpgsql AS $body$
#variable_conflict use_column
DECLARE
  _run bigint := coalesce(run_id, nextval('"dv"."seq_run_id"'));
BEGIN
  INSERT INTO "dv".dq_incident (run_id, rule_name, action, detail, row_data, created_at)
  SELECT _run, 'carrier_without_contract', 'incident', 'found by the post-check', to_jsonb(hit.*), clock_timestamp()
  FROM (
    SELECT carrier_code FROM dv.hub_carrier LEFT JOIN dv.sat_carrier_details USING (hub_carrier_hsk) WHERE name IS NULL
  ) hit;
END
$body$;

-- What has left the model stays listed, but disabled.
UPDATE "dv".meta_procedure SET enabled = false WHERE enabled;
UPDATE "dv".meta_rule SET enabled = false WHERE enabled;

INSERT INTO "dv".meta_procedure (procedure_name, load_name, target_table, enabled) VALUES
  ('load_carriers__hub_carrier', 'carriers', 'hub_carrier', true),
  ('load_carriers__sat_carrier_details', 'carriers', 'sat_carrier_details', true),
  ('load_carriers', 'carriers', NULL, true),
  ('load_shipments__hub_shipment', 'shipments', 'hub_shipment', true),
  ('load_shipments__hub_carrier', 'shipments', 'hub_carrier', true),
  ('load_shipments__link_shipment_carrier', 'shipments', 'link_shipment_carrier', true),
  ('load_shipments__sat_shipment_carrier_eff', 'shipments', 'sat_shipment_carrier_eff', true),
  ('load_shipments__sat_shipment_details', 'shipments', 'sat_shipment_details', true),
  ('load_shipments', 'shipments', NULL, true),
  ('snapshot_shipment', NULL, 'pit_shipment', true),
  ('check_carrier_without_contract', NULL, 'dq_incident', true)
ON CONFLICT (procedure_name) DO UPDATE SET load_name = excluded.load_name, target_table = excluded.target_table, enabled = true;

INSERT INTO "dv".meta_rule (load_name, rule_name, check_sql, action, enabled) VALUES
  ('shipments', 'has_weight', 'weight_kg > 0', 'reject', true),
  ('shipments', 'known_status', 'status IN (''packed'', ''sent'', ''delivered'')', 'incident', true)
ON CONFLICT (load_name, rule_name) DO UPDATE SET check_sql = excluded.check_sql, action = excluded.action, enabled = true;

INSERT INTO "dv".meta_model (version, applied_at, model)
SELECT coalesce(latest.version, 0) + 1, clock_timestamp(), applied.model
FROM (VALUES ($body$schema: dv
hubs:
  - {name: shipment, keys: [{name: shipment_no, type: bigint}]}
  - {name: carrier, keys: [{name: carrier_code, type: varchar(10)}]}
links:
  - {name: shipment_carrier, hubs: [{hub: shipment}, {hub: carrier}], driving_key: [shipment]}
satellites:
  - name: shipment_details
    hub: shipment
    attributes:
      - {name: weight_kg, type: "numeric(8,1)", required: true}
      - {name: status, type: text}
  - name: carrier_details
    hub: carrier
    attributes:
      - {name: name, type: text}
loads:
  - name: carriers
    view: stage.carriers
    record_source: contracts
    mappings:
      - hub: carrier
        columns:
          carrier_code: code
      - satellite: carrier_details
        columns:
          carrier_code: code
          name: name
  - name: shipments
    view: stage.v_shipments
    record_source: dispatch
    mappings:
      - hub: shipment
        columns:
          shipment_no: shipment_no
      - hub: carrier
        columns:
          carrier_code: carrier
      - link: shipment_carrier
        columns:
          shipment.shipment_no: shipment_no
          carrier.carrier_code: carrier
      - satellite: shipment_details
        columns:
          shipment_no: shipment_no
          weight_kg: weight_kg
          status: status
    rules:
      - {name: has_weight, check: "weight_kg > 0", action: reject}
      - {name: known_status, check: "status IN ('packed', 'sent', 'delivered')", action: incident}
pits:
  - {name: shipment, hub: shipment, satellites: [shipment_details]}
post_checks:
  - {name: carrier_without_contract, query: SELECT carrier_code FROM dv.hub_carrier LEFT JOIN dv.sat_carrier_details USING (hub_carrier_hsk) WHERE name IS NULL}
$body$)) applied (model)
LEFT JOIN (SELECT * FROM "dv".meta_model ORDER BY version DESC LIMIT 1) latest ON true
WHERE applied.model IS DISTINCT FROM latest.model;

COMMIT;
