package vault

import (
	"context"
	"database/sql"
	"fmt"
)

// probe is a query that a check wants tried. All of them travel together.
type probe struct {
	Query string
	Run   bool // or else it is only planned
	then  func(answer)
}

type answer struct {
	HasRows      bool
	State, Error string // if Postgres refused it
}

// A DO block takes and returns nothing, so settings carry both ways; unlike a
// temporary function, that works in a read-only transaction. A cursor refuses a
// second statement. Each probe ends in an exception, which frees its locks.
const runProbes = `
DO $$
DECLARE
  probe record;
  result refcursor;
  has_rows boolean;
  answers json[] := '{}';
BEGIN
  FOR probe IN SELECT * FROM json_to_recordset(current_setting('registry.probes')::json) AS ("Query" text, "Run" boolean) LOOP
    BEGIN
      has_rows := false;
      OPEN result FOR EXECUTE probe."Query";
      IF probe."Run" THEN
        MOVE NEXT FROM result;
        has_rows := FOUND;
      END IF;
      RAISE SQLSTATE 'RV000';
    EXCEPTION
      WHEN SQLSTATE 'RV000' THEN answers := answers || json_build_object('HasRows', has_rows);
      WHEN OTHERS THEN answers := answers || json_build_object('State', SQLSTATE, 'Error', SQLERRM);
    END;
  END LOOP;
  PERFORM set_config('registry.probes', to_json(answers)::text, true);
END $$`

func tryProbes(ctx context.Context, tx *sql.Tx, probes []probe) error {
	var answers []answer
	_, err := tx.ExecContext(ctx, "SELECT set_config('registry.probes', $1, true) IS NULL", toJSON(append([]probe{}, probes...)))
	if err == nil {
		_, err = tx.ExecContext(ctx, runProbes)
	}
	if err == nil {
		err = queryJSON(ctx, tx, &answers, "SELECT current_setting('registry.probes')")
	}
	if err != nil {
		return fmt.Errorf("try the rules: %w", err)
	}
	for i, a := range answers {
		probes[i].then(a)
	}
	return nil
}
