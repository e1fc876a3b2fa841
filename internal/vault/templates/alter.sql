{{/* Given a live .Table, and the .Clauses, .ForeignKeys and .Comment that it needs. */ -}}
{{if .Clauses -}}
ALTER TABLE {{.Table.Qualified}}
  {{- range $i, $clause := .Clauses}}{{if $i}},{{end}}
  {{$clause}}
  {{- end}};
{{end -}}
{{range .ForeignKeys}}{{template "foreign_key.sql" .}}
{{end -}}
{{if .Comment}}COMMENT ON TABLE {{.Table.Qualified}} IS {{text .Comment}};{{end}}
