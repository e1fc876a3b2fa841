package store

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

func TestNoReadTouchesASQLiteFileAfterClose(t *testing.T) {
	for range 20 {
		folder := t.TempDir()
		s, err := Open(t.Context(), filepath.Join(folder, "registry.db"))
		if err != nil {
			t.Fatal(err)
		}
		var reads sync.WaitGroup
		for range 8 {
			reads.Go(func() { _, _ = s.Tokens(t.Context()) }) // either end is fine
		}
		pool := s.db.(*sqliteFile).readers
		for stats := pool.Stats(); stats.OpenConnections == 0; stats = pool.Stats() {
			runtime.Gosched()
		}
		s.Close()
		if open := pool.Stats().OpenConnections; open > 0 {
			t.Errorf("%d connections outlive Close", open)
		}
		if err := os.RemoveAll(folder); err != nil {
			t.Error(err)
		}
		reads.Wait()
	}
}
