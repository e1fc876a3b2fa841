{{/* Given a table: .Schema, .Name, .Qualified, .Columns, .PrimaryKey and .ForeignKeys. */ -}}
CREATE TABLE {{.Qualified}} ({{template "columns.sql" .}}
);
{{- range .ForeignKeys}}
{{template "foreign_key.sql" .}}
{{- end}}
COMMENT ON TABLE {{.Qualified}} IS {{text .Comment}};
