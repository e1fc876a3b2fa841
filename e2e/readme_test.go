package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"schemaregistry/internal/testenv"
	"schemaregistry/internal/testenv/pgtest"
)

// TestREADME runs each section's console blocks in one shell, against an empty
// registry, and compares what they print. There, … stands for any text in a
// line, and alone on a line for any lines.
func TestREADME(t *testing.T) {
	testenv.Program(t, "bash", "install bash")
	testenv.Program(t, "curl", "install curl")
	stories := readStories(t, "README.md")
	if len(stories) < 2 {
		t.Fatalf("the README has %d sections with commands, want the story by CLI and by curl", len(stories))
	}
	for title, steps := range stories {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			onBothDatabases(t, func(t *testing.T, database string) { tell(t, serve(t, database), steps) })
		})
	}
}

type step struct {
	command string
	output  []string
}

func readStories(t *testing.T, page string) map[string][]step {
	text, err := os.ReadFile(filepath.Join(testenv.Root(), page))
	if err != nil {
		t.Fatal(err)
	}
	stories := map[string][]step{}
	var title string
	inBlock := false
	for line := range strings.SplitSeq(string(text), "\n") {
		steps := stories[title]
		switch {
		case strings.HasPrefix(line, "```"):
			inBlock = line == "```console"
		case inBlock && strings.HasPrefix(line, "$ "):
			stories[title] = append(steps, step{command: line[2:]})
		case inBlock:
			steps[len(steps)-1].output = append(steps[len(steps)-1].output, line)
		case strings.HasPrefix(line, "## "):
			title = line[3:]
		}
	}
	return stories
}

func tell(t *testing.T, server *process, steps []step) {
	const separator = "\x1e"
	env := append(os.Environ(), "REGISTRY_URL="+server.URL, "PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	lines := []string{"set -eo pipefail; exec 2>&1"}
	for _, s := range steps {
		lines = append(lines, "printf "+separator, strings.ReplaceAll(s.command, "http://127.0.0.1:8081", server.URL))
	}
	script := strings.Join(lines, "\n")
	if strings.Contains(script, "$WAREHOUSE") {
		testenv.Program(t, "psql", "install Postgres's client (apt-get install postgresql-client)")
		env = append(env, "WAREHOUSE="+pgtest.URL(t))
	}
	shell := run(t, func(cmd *exec.Cmd) { cmd.Env = env }, "bash", "-c", script)
	outputs := strings.Split(shell.stdout, separator)[1:]
	for i, output := range outputs {
		if !outputPattern(steps[i].output).MatchString(output) {
			t.Errorf("$ %s\nprinted:\n%s\nand the README says:\n%s", steps[i].command, output, strings.Join(steps[i].output, "\n"))
		}
	}
	if shell.status != 0 {
		t.Errorf("$ %s\nended with status %d", steps[len(outputs)-1].command, shell.status)
	}
}

func outputPattern(lines []string) *regexp.Regexp {
	var pattern strings.Builder
	for _, line := range lines {
		if line == "…" {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*") + `\n`)
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`)
}
