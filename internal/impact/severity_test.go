package impact_test

import (
	"errors"
	"testing"

	"schemaregistry/internal/impact"
)

func TestSeveritiesAreOrdered(t *testing.T) {
	names := []string{"info", "upstream", "wrong_results", "breaks"}
	for i, name := range names {
		s, err := impact.ParseSeverity(name)
		if err != nil {
			t.Fatal(err)
		}
		for j, other := range names {
			if got := s.AtLeast(impact.Severity(other)); got != (i >= j) {
				t.Errorf("%s.AtLeast(%s) = %v", s, other, got)
			}
		}
	}
}

func TestParseSeverityRefusesOtherNames(t *testing.T) {
	_, err := impact.ParseSeverity("fatal")
	if unknown, ok := errors.AsType[*impact.UnknownSeverityError](err); !ok || unknown.Name != "fatal" {
		t.Errorf("err = %v", err)
	}
}
