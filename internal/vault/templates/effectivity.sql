{{- /* Given the step that fills a link's effectivity satellite: of all links with a staged driving key, only the staged one is active. */ -}}
{{$key := name .Table.HashKey}}
    SELECT {{$key}}, {{.HashDiff}} AS {{.Target}}_hdiff, is_active FROM (
      SELECT l.{{$key}}, l.{{$key}} = staged.{{$key}} AS is_active
      FROM ({{template "rows.sql" .Rows}}
      ) staged
      JOIN {{.Link.Qualified}} l USING ({{names "" .Driving}})
    ) links
