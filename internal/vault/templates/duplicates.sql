{{/* Given a load: finds the surviving rows that contradict each other. */ -}}
WITH disputed (staged, detail) AS (
  {{- range $i, $step := .Disputed}}{{if $i}}
  UNION ALL{{end}}
  SELECT _row, {{text (print "rows with one key disagree on " (or $step.Link $step.Table).Name)}} FROM (
    SELECT _row, min({{name $step.Claim}} COLLATE "C") OVER subject <> max({{name $step.Claim}} COLLATE "C") OVER subject AS differs
    FROM ({{template "rows.sql" $step.Claims}}
    ) n WINDOW subject AS (PARTITION BY {{range $j, $name := $step.Subject}}{{if $j}}, {{end}}{{name $name}} COLLATE "C"{{end}})
  ) claims WHERE differs
  {{- end}}
  ), failure AS (
    SELECT staged, 'duplicate_key' AS rule_name, 'reject' AS action, string_agg(DISTINCT detail, '; ') AS detail FROM disputed GROUP BY staged
  ), {{template "incidents.sql" .}}
