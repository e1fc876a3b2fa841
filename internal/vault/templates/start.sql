{{- /* Given a load or a snapshot: takes its locks, and only then reads the clock. */ -}}
{{range .Locks}}
  PERFORM {{.}};
{{- end}}
  IF NOT {{template "enabled.sql" .}} THEN
    RAISE 'the procedure % is disabled', {{text .Name}};
  END IF;
  _started := clock_timestamp();
  _ts := coalesce(ts, _started AT TIME ZONE 'UTC');
  _run := coalesce(run_id, nextval({{text (name .Schema "seq_run_id")}}));
