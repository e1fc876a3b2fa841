{{/* Given one of the tables that every vault has. */ -}}
CREATE TABLE {{.Qualified}} ({{template "columns.sql" .}}
);
{{- if eq .Name "dq_incident" "load_log"}}
CREATE INDEX ON {{.Qualified}} (run_id, load_name);
{{- end}}
{{- if eq .Name "load_log"}}
CREATE SEQUENCE IF NOT EXISTS {{name .Schema "seq_run_id"}};
{{- end}}
