{{/* Given a procedure that has done its work. */ -}}
INSERT INTO {{name .Schema}}.load_log (run_id, load_name, target_table, started_at, finished_at, status, rows_read, rows_rejected, rows_inserted, rows_closed)
  VALUES (_run, {{with .Load}}{{text .}}{{else}}NULL{{end}}, {{with .Target}}{{text .}}{{else}}NULL{{end}}, _started, clock_timestamp(), 'ok', _read, _rejected, _inserted, _closed);
