{{/* Given the .Schema, all .Procedures and .Loads, and the .Model as YAML. */ -}}
-- What has left the model stays listed, but disabled.
UPDATE {{name .Schema}}.meta_procedure SET enabled = false WHERE enabled;
UPDATE {{name .Schema}}.meta_rule SET enabled = false WHERE enabled;
{{if .Procedures}}
INSERT INTO {{name .Schema}}.meta_procedure (procedure_name, load_name, target_table, enabled) VALUES
  {{- range $i, $p := .Procedures}}{{if $i}},{{end}}
  ({{text .Name}}, {{with .Load}}{{text .}}{{else}}NULL{{end}}, {{with .Target}}{{text .}}{{else}}NULL{{end}}, true)
  {{- end}}
ON CONFLICT (procedure_name) DO UPDATE SET load_name = excluded.load_name, target_table = excluded.target_table, enabled = true;
{{end}}
{{- range $load := .Loads}}{{if .Rules}}
INSERT INTO {{name $.Schema}}.meta_rule (load_name, rule_name, check_sql, action, enabled) VALUES
  {{- range $i, $rule := .Rules}}{{if $i}},{{end}}
  ({{text $load.Name.Value}}, {{text .Name.Value}}, {{text .Check.Value}}, {{text .Action.Value}}, true)
  {{- end}}
ON CONFLICT (load_name, rule_name) DO UPDATE SET check_sql = excluded.check_sql, action = excluded.action, enabled = true;
{{end}}{{end}}
INSERT INTO {{name .Schema}}.meta_model (version, applied_at, model)
SELECT coalesce(latest.version, 0) + 1, clock_timestamp(), applied.model
FROM (VALUES ({{dollar .Model}})) applied (model)
LEFT JOIN (SELECT * FROM {{name .Schema}}.meta_model ORDER BY version DESC LIMIT 1) latest ON true
WHERE applied.model IS DISTINCT FROM latest.model;
