{{/* Given a load: .Load, .View, .Rules, and .Steps, one for each table. */ -}}
CREATE OR REPLACE PROCEDURE {{.Qualified}}(ts timestamp DEFAULT NULL, run_id bigint DEFAULT NULL)
LANGUAGE plpgsql SET extra_float_digits = 3 SET jit = off AS {{body "load body" .}};

{{- define "load body"}}
#variable_conflict use_column
DECLARE
  _ts timestamp; _started timestamptz; _run bigint;
  _read bigint; _rejected bigint := 0; _inserted bigint; _closed bigint;
BEGIN
  {{- template "start.sql" .}}

  CREATE TEMPORARY TABLE vault_stage AS SELECT * FROM {{.View}};
  GET DIAGNOSTICS _read = ROW_COUNT;
  {{- if .Rules}}

  BEGIN
  {{template "rules.sql" .}}
  EXCEPTION WHEN OTHERS THEN
    {{template "rule_error.sql" .}}
  END;
  {{- else if .NotNull}}

  {{template "rules.sql" .}}
  {{- end}}
  {{- if .Disputed}}

  {{template "duplicates.sql" .}}
  {{- end}}
{{range .Steps}}
  CALL {{.Qualified}}(_ts, _run, _read, _rejected);
  {{- end}}
  DROP TABLE pg_temp.vault_stage;

  SELECT coalesce(sum(rows_inserted), 0), coalesce(sum(rows_closed), 0) INTO _inserted, _closed
  FROM {{name .Schema}}.load_log WHERE run_id = _run AND load_name = {{text .Load}} AND started_at >= _started;
  {{template "log.sql" .}}
END
{{end}}
