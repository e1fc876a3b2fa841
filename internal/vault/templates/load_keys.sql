{{/* Given the step of a load that fills a hub or a link: .Table, .Columns, .Rows and .RecordSource. */ -}}
CREATE OR REPLACE PROCEDURE {{.Qualified}}(_ts timestamp, _run bigint, _read bigint, _rejected bigint)
LANGUAGE plpgsql AS {{body "load_keys body" .}};

{{- define "load_keys body"}}{{$key := name .Table.HashKey}}{{$table := .Table.Qualified}}
DECLARE
  _started timestamptz := clock_timestamp(); _inserted bigint; _closed bigint := 0;
BEGIN
  IF NOT {{template "enabled.sql" .}} THEN
    RETURN;
  END IF;
  INSERT INTO {{$table}} ({{names "" .Columns}}, {{.Target}}_ldts, {{.Target}}_rsrc)
  SELECT DISTINCT ON (n.{{$key}} COLLATE "C") {{names "n." .Columns}}, _ts, {{text .RecordSource}}
  FROM ({{template "rows.sql" .Rows}}
  ) n
  WHERE NOT EXISTS (SELECT FROM {{$table}} o WHERE o.{{$key}} = n.{{$key}});
  GET DIAGNOSTICS _inserted = ROW_COUNT;
  {{template "log.sql" .}}
END
{{end}}
