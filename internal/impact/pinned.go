package impact

import (
	"fmt"
	"strings"

	"schemaregistry/internal/compat"
	"schemaregistry/internal/schema"
)

// forPinned lists what the change means to consumers that read new data with
// the schema of one version. Paths are in that version's names.
func (d *delta) forPinned(version int, pinned *schema.Type) []*finding {
	reader := unshare(pinned)
	now := match(reader, d.to)
	findings := d.seenThrough(version, now)
	if d.from != d.to {
		findings = append(findings, d.newFaults(version, reader)...)
		findings = append(findings, d.newlyUnfed(version, reader, now)...)
	}
	return findings
}

// seenThrough lists the absences and the harmless changes. Whether a change of
// schema does harm is for newFaults and newlyUnfed to say.
func (d *delta) seenThrough(version int, now *matching) []*finding {
	var findings []*finding
	for _, c := range d.changes {
		path, read := now.readAs[c.Path]
		if read {
			c.Path = path
		}
		switch {
		case read && (c.Kind == compat.Absent || c.Kind == compat.Returned):
			findings = append(findings, describe(c))
		case read && c.Kind == compat.Removed:
			// Only a field that is gone for good is removed and still in the schema.
			f, _ := d.gone(c.Path)
			f.severity = WrongResults
			f.reason += fmt.Sprintf(" Version %d reads null in every new row.", version)
			findings = append(findings, f)
		case read && c.Kind != compat.Renamed || c.Kind == compat.Added:
			f := describe(c)
			f.severity, f.advice = Info, fmt.Sprintf("This makes no difference to it while it is pinned to version %d.", version)
			findings = append(findings, f)
		}
	}
	return findings
}

// newFaults lists the problems and changes of meaning that the reader meets in
// the new data and did not meet in the old.
func (d *delta) newFaults(version int, reader *schema.Type) []*finding {
	names := strings.NewReplacer("the reader", fmt.Sprintf("version %d", version), "the writer", "the new version")
	var findings []*finding
	add := func(severity Severity, path, message string) {
		f := &finding{
			path: path, severity: severity, reason: names.Replace(message) + ".",
			advice: fmt.Sprintf("Move it from version %d to the new version before it reads new data.", version),
		}
		if _, successor := d.gone(path); successor != "" {
			f.advice, f.namesRename = d.moveTo(path, successor), true
		}
		findings = append(findings, f)
	}
	known, result := d.knownFaults(reader), compat.Check(reader, d.to)
	for _, p := range result.Problems {
		if !known[fault{p.Path, p.Message}] && !known[fault{p.Path, p.Fix}] {
			add(Breaks, p.Path, p.Message)
		}
	}
	for _, w := range result.Warnings {
		if !known[fault{w.Path, w.Message}] {
			add(WrongResults, w.Path, w.Message)
		}
	}
	return findings
}

// fault identifies a problem or a warning by its message or by its fix. Either
// can change while the fault stays: a type that cannot be read has another
// message once it is optional, but the same fix.
type fault struct{ path, text string }

func (d *delta) knownFaults(reader *schema.Type) map[fault]bool {
	if d.from == nil {
		return nil
	}
	known, result := map[fault]bool{}, compat.Check(reader, d.from)
	for _, p := range result.Problems {
		known[fault{p.Path, p.Message}], known[fault{p.Path, p.Fix}] = true, true
	}
	for _, w := range result.Warnings {
		known[fault{w.Path, w.Message}] = true
	}
	return known
}

// newlyUnfed lists the fields that new data no longer fills. Avro reads them as
// their defaults without complaint; one that has none is also in newFaults,
// where it is worse.
func (d *delta) newlyUnfed(version int, reader *schema.Type, now *matching) []*finding {
	var before *matching
	if d.from != nil {
		before = match(reader, d.from)
	}
	var findings []*finding
	for _, path := range now.unfed {
		if before != nil && !before.fed[path] {
			continue
		}
		f, successor := d.gone(path)
		f.severity = WrongResults
		f.reason += fmt.Sprintf(" Version %d reads its default in every new row.", version)
		if successor != "" {
			f.advice = d.moveTo(path, successor)
		}
		findings = append(findings, f)
	}
	return findings
}

func (d *delta) moveTo(path, successor string) string {
	if d.renamed[path] == "" {
		return fmt.Sprintf("If %s is the same field, move to the new version and read it instead.", successor)
	}
	return fmt.Sprintf("Move to the new version and read %s instead.", successor)
}
