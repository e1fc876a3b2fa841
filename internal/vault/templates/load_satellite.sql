{{/* Given the step of a load that fills a satellite: .Table, .Columns, .Rows and .RecordSource. */ -}}
CREATE OR REPLACE PROCEDURE {{.Qualified}}(_ts timestamp, _run bigint, _read bigint, _rejected bigint)
LANGUAGE plpgsql AS {{body "load_satellite body" .}};

{{- define "load_satellite body"}}{{$key := name .Table.HashKey}}{{$table := .Table.Qualified}}
#variable_conflict use_column
DECLARE
  _started timestamptz := clock_timestamp(); _inserted bigint; _closed bigint; _latest timestamp;
BEGIN
  IF NOT {{template "enabled.sql" .}} THEN
    RETURN;
  END IF;
  CREATE TEMPORARY TABLE vault_change AS
  SELECT DISTINCT ON (n.{{$key}} COLLATE "C") {{names "n." .Columns}}, o.{{.Target}}_ldts AS _replaces
  FROM ({{if .Link}}{{template "effectivity.sql" .}}{{else}}{{template "rows.sql" .Rows}}{{end}}
  ) n
  LEFT JOIN {{$table}} o ON o.{{$key}} = n.{{$key}} AND o.{{.Target}}_edts IS NULL
  WHERE o.{{.Target}}_hdiff IS DISTINCT FROM n.{{.Target}}_hdiff;

  _latest := (SELECT max(_replaces) FROM pg_temp.vault_change);
  IF _latest >= _ts THEN
    RAISE '% has a row from % that this load, at %, would replace: give it a later time', {{text .Target}}, _latest, _ts;
  END IF;
  UPDATE {{$table}} o SET {{.Target}}_edts = _ts
  FROM pg_temp.vault_change n WHERE o.{{$key}} = n.{{$key}} AND o.{{.Target}}_ldts = n._replaces;
  GET DIAGNOSTICS _closed = ROW_COUNT;
  INSERT INTO {{$table}} ({{names "" .Columns}}, {{.Target}}_ldts, {{.Target}}_rsrc)
  SELECT {{names "" .Columns}}, _ts, {{text .RecordSource}} FROM pg_temp.vault_change;
  GET DIAGNOSTICS _inserted = ROW_COUNT;
  DROP TABLE pg_temp.vault_change;
  {{template "log.sql" .}}
END
{{end}}
