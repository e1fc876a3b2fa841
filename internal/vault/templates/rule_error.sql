{{/* Given a load: handles an error of rules.sql, by trying each rule alone to say which one raised it. */ -}}
DECLARE
      _rule text;
    BEGIN
      {{- range .Rules}}
      _rule := {{text .Name.Value}};
      PERFORM FROM pg_temp.vault_stage {{$.Alias}}
      WHERE EXISTS (SELECT FROM {{name $.Schema}}.meta_rule WHERE load_name = {{text $.Load}} AND rule_name = {{text .Name.Value}} AND enabled)
        AND (
          {{.Check}}
        ) IS FALSE;
      {{- end}}
    EXCEPTION WHEN OTHERS THEN
      RAISE 'rule % could not judge a row: %', _rule, SQLERRM
        USING ERRCODE = SQLSTATE, HINT = 'Make its check false or NULL for such a row, as with CASE or NULLIF.';
    END;
    RAISE;
