{{/* Given a post-check: its name as .Rule, and its .Query. */ -}}
CREATE OR REPLACE PROCEDURE {{.Qualified}}(run_id bigint DEFAULT NULL)
LANGUAGE plpgsql AS {{body "post_check body" .}};

{{- define "post_check body"}}
#variable_conflict use_column
DECLARE
  _run bigint := coalesce(run_id, nextval({{text (name .Schema "seq_run_id")}}));
BEGIN
  INSERT INTO {{name .Schema}}.dq_incident (run_id, rule_name, action, detail, row_data, created_at)
  SELECT _run, {{text .Rule}}, 'incident', 'found by the post-check', to_jsonb(hit.*), clock_timestamp()
  FROM (
    {{.Query}}
  ) hit;
END
{{end}}
