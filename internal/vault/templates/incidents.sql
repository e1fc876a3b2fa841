{{/* Given a load: ends a statement that has defined "failure", by recording it and removing the rejected rows. */ -}}
recorded AS (
    INSERT INTO {{name .Schema}}.dq_incident (run_id, load_name, rule_name, action, detail, row_data, created_at)
    SELECT _run, {{text .Load}}, f.rule_name, f.action, f.detail,
      (SELECT to_jsonb(s.*) FROM pg_temp.vault_stage s WHERE s.ctid = f.staged), clock_timestamp()
    FROM failure f ORDER BY f.staged, f.rule_name
  ), rejected AS (
    DELETE FROM pg_temp.vault_stage WHERE ctid IN (SELECT staged FROM failure WHERE action = 'reject') RETURNING 1
  )
  SELECT _rejected + count(*) INTO _rejected FROM rejected;
