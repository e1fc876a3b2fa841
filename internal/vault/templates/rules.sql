{{/* Given a load: finds the staged rows that fail a generated rule or one of the model's. */ -}}
WITH judged (staged, rule_name, action, detail) AS (
    SELECT s.ctid, 'not_null', 'reject', {{template "details" .NotNull}}
    {{- if .Unfit}}
    UNION ALL
    SELECT s.ctid, 'fits', 'reject', {{template "details" .Unfit}}
    {{- end}}
    {{- range .Rules}}
    UNION ALL
    SELECT ctid, {{text .Name.Value}}, {{text .Action.Value}}, {{text (print "not true: " .Check)}}
    FROM pg_temp.vault_stage {{$.Alias}}
    WHERE EXISTS (SELECT FROM {{name $.Schema}}.meta_rule WHERE load_name = {{text $.Load}} AND rule_name = {{text .Name.Value}} AND enabled)
      AND (
        {{.Check}}
      ) IS FALSE
    {{- end}}
  ), failure AS (
    SELECT * FROM judged WHERE detail <> ''
  ), {{template "incidents.sql" .}}

{{- define "details"}}array_to_string(ARRAY[
      {{- range $i, $c := .}}{{if $i}},{{end}}
      CASE WHEN {{$c.SQL}} THEN {{text $c.Detail}} END
      {{- end}}]::text[], '; ')
    FROM pg_temp.vault_stage s
{{- end}}
