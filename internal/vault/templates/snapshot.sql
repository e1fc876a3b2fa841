{{/* Given a point-in-time .Table, its .Hub and its .Satellites. */ -}}
CREATE OR REPLACE PROCEDURE {{.Qualified}}(ts timestamp DEFAULT NULL, run_id bigint DEFAULT NULL)
LANGUAGE plpgsql SET jit = off AS {{body "snapshot body" .}};

{{- define "snapshot body"}}{{$key := name .Hub.HashKey}}
#variable_conflict use_column
DECLARE
  _ts timestamp; _started timestamptz; _run bigint;
  _read bigint; _rejected bigint; _inserted bigint; _closed bigint;
BEGIN
  {{- template "start.sql" .}}

  INSERT INTO {{.Table.Qualified}} AS o ({{$key}}, snapshot_ts{{range .Satellites}}, {{.Name}}_ldts{{end}})
  SELECT h.{{$key}}, _ts{{range .Satellites}}, {{.Name}}.{{.Name}}_ldts{{end}}
  FROM {{.Hub.Qualified}} h
  {{- range .Satellites}}
  LEFT JOIN {{.Qualified}} ON {{.Name}}.{{$key}} = h.{{$key}}
    AND {{.Name}}.{{.Name}}_ldts <= _ts AND _ts < coalesce({{.Name}}.{{.Name}}_edts, 'infinity')
  {{- end}}
  {{- if .Satellites}}
  ON CONFLICT ({{$key}}, snapshot_ts) DO UPDATE
  SET {{range $i, $s := .Satellites}}{{if $i}}, {{end}}{{$s.Name}}_ldts = excluded.{{$s.Name}}_ldts{{end}}
  WHERE {{range $i, $s := .Satellites}}{{if $i}} OR {{end}}o.{{$s.Name}}_ldts IS DISTINCT FROM excluded.{{$s.Name}}_ldts{{end}};
  {{- else}}
  ON CONFLICT DO NOTHING;
  {{- end}}
  GET DIAGNOSTICS _inserted = ROW_COUNT;
  {{template "log.sql" .}}
END
{{end}}
